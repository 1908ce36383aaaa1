#include "packets.h"

#include "ring.h"

#ifndef BAREPROF_OFF

#if BAREPROF_CORES > 1

/* One more than the core whose profile this one is sending for it, or 0. */
static uint32_t BAREPROF_PER_CORE(bareprof_guest);

#define SUBJECT (bareprof_guest != 0 ? bareprof_guest - 1 : bareprof_core())
#define SUBJECTS_CONTROL bareprof_control_by_core[SUBJECT]

BAREPROF_COLD void bareprof_put_dump_of(uint32_t core, const struct bareprof_sink *sink)
{
    bareprof_guest = core + 1;
    bareprof_put_dump(sink, BAREPROF_DUMPED, BAREPROF_EVERY_TABLE);
    bareprof_guest = 0;
}

#else
#define SUBJECT 0u
#define SUBJECTS_CONTROL bareprof_control
#endif

uint32_t bareprof_checksum(uint32_t sum, const volatile uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = words[i];
        sum = BAREPROF_CHECKSUM(sum, word);
    }
    return sum;
}

/* The caller has filled in all but the head. */
BAREPROF_INLINE void bareprof_put(const struct bareprof_sink *sink, enum bareprof_packet kind,
                                  struct bareprof_parts *packet)
{
    packet->lead[0] = (uint32_t)kind | SUBJECT << BAREPROF_PACKET_CORE_SHIFT |
                      (packet->lead_count - 1 + packet->rest_count) << 16;
    sink->put(sink, packet);
}

BAREPROF_COLD static void bareprof_put_three(const struct bareprof_sink *sink,
                                             enum bareprof_packet kind, uint32_t first,
                                             uint32_t second, uint32_t third)
{
    struct bareprof_parts packet;
    packet.lead[1] = first;
    packet.lead[2] = second;
    packet.lead[3] = third;
    packet.lead_count = 4;
    packet.rest = NULL;
    packet.rest_count = 0;
    bareprof_put(sink, kind, &packet);
}

/* Returns the number of packets. */
BAREPROF_COLD static uint32_t bareprof_put_memory(const struct bareprof_sink *sink,
                                                  const volatile uint32_t *words, uint32_t bytes)
{
    uint32_t packets = 0;
    for (const volatile uint32_t *end = words + bytes / 4; words < end;) {
        if (sink->skips_zeros && *words == 0) {
            words++;
            continue;
        }
        uint32_t left = (uint32_t)(end - words);
        uint32_t count = left < sink->row_words ? left : sink->row_words;
        while (sink->skips_zeros && count > 1 && words[count - 1] == 0) {
            count--;
        }
        struct bareprof_parts packet;
        packet.lead[1] = BAREPROF_ADDRESS(words);
        packet.lead_count = 2;
        packet.rest = words;
        packet.rest_count = count;
        bareprof_put(sink, BAREPROF_PACKET_MEMORY, &packet);
        words += count;
        packets++;
    }
    return packets;
}

BAREPROF_COLD void bareprof_put_dump(const struct bareprof_sink *sink, enum bareprof_reason reason,
                                     uint32_t tables)
{
    bareprof_control_block *control = &SUBJECTS_CONTROL;
    control->dumps++;
    bareprof_put_three(sink, BAREPROF_PACKET_BEGIN, BAREPROF_MAGIC, BAREPROF_FORMAT_VERSION,
                       BAREPROF_ADDRESS(control));
    uint32_t packets = bareprof_put_memory(sink, &control->magic, sizeof *control);
    for (uint32_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        if ((tables >> id & 1) != 0 && control->tables[id].bytes != 0) {
            packets += bareprof_put_memory(sink, bareprof_table_words(control, id),
                                           control->tables[id].bytes);
        }
    }
    bareprof_put_three(sink, BAREPROF_PACKET_END, packets, reason, tables);
}

void bareprof_put_ring(const struct bareprof_sink *sink)
{
    volatile struct bareprof_positions *ring = &bareprof_control.ring;
    struct bareprof_parts packet;
    packet.lead[1] = bareprof_control.generation;
    packet.lead_count = 3;
    uint32_t start = ring->start;
    uint32_t head = ring->head;
    uint32_t at = head - ring->tail < head - start ? ring->tail : start;
    at = head - at <= BAREPROF_RING_WORDS ? at : head - BAREPROF_RING_WORDS; /* a flight recorder */
    while (at != head) {
        uint32_t index = at % BAREPROF_RING_WORDS;
        uint32_t count = head - at < sink->row_words ? head - at : sink->row_words;
        packet.lead[2] = at;
        packet.rest = &bareprof_ring[index];
        packet.rest_count =
            count < BAREPROF_RING_WORDS - index ? count : BAREPROF_RING_WORDS - index;
        at += packet.rest_count;
        bareprof_put(sink, at == head ? BAREPROF_PACKET_RING_END : BAREPROF_PACKET_RING, &packet);
    }
    ring->tail = head;
}

#endif
