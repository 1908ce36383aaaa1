#include "capture/dump_reader.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"

#define BEGIN_HEAD (BAREPROF_PACKET_BEGIN | 3u << 16)

/* Above the sum of the largest tables that a runtime can have. */
#define LARGEST_DUMP (64u << 20)

void dump_reader_init(struct dump_reader *reader, struct recording_check check)
{
    *reader = (struct dump_reader){0};
    recording_init(&reader->recording, check);
}

void dump_reader_free(struct dump_reader *reader)
{
    recording_free(&reader->recording);
    buffer_free(&reader->unread);
    for (size_t core = 0; core < COUNT_OF(reader->incoming); core++) {
        buffer_free(&reader->incoming[core].memory);
    }
}

uint32_t dump_packet_kind(uint32_t head)
{
    return head & 0xffff & ~(BAREPROF_PACKET_UNCHECKED | BAREPROF_PACKET_CORE_BITS);
}

static uint32_t core_of(uint32_t head)
{
    return (head & BAREPROF_PACKET_CORE_BITS) >> BAREPROF_PACKET_CORE_SHIFT;
}

bool dump_recognize(const void *data, size_t size)
{
    struct cursor cursor = cursor_over(data, size);
    return (cursor_u32(&cursor) & ~BAREPROF_PACKET_CORE_BITS) == BEGIN_HEAD &&
           cursor_u32(&cursor) == BAREPROF_MAGIC;
}

/* The memory of the open dump. What no packet holds is zero. */
static bool read_dumped(void *context, uint64_t address, void *data, size_t size,
                        struct error *error)
{
    (void)error;
    const struct buffer *memory = context;
    uint64_t start = (uint32_t)address;
    memset(data, 0, size);
    for (struct cursor cursor = cursor_over(memory->data, memory->size);
         cursor_left(&cursor) > 0;) {
        uint64_t held = cursor_u32(&cursor) - sizeof(uint32_t);
        uint64_t held_start = cursor_u32(&cursor);
        const uint8_t *bytes = cursor_take(&cursor, held);
        uint64_t from = MAX(start, held_start);
        uint64_t to = MIN(start + size, held_start + held);
        if (from < to) {
            memcpy((uint8_t *)data + (from - start), bytes + (from - held_start),
                   (size_t)(to - from));
        }
    }
    return true;
}

static bool begin_dump(struct incoming_dump *dump, struct cursor *payload, struct error *error)
{
    if (cursor_u32(payload) != BAREPROF_MAGIC) {
        return error_set(error, "the dump's first packet lacks the signature");
    }
    dump->version = cursor_u32(payload);
    if (dump->version > BAREPROF_FORMAT_VERSION) {
        return snapshot_refuse_version(dump->version, error);
    }
    dump->control_address = cursor_u32(payload);
    dump->open = true;
    dump->memory_packets = 0;
    dump->memory.size = 0;
    return true;
}

static bool end_dump(struct dump_reader *reader, struct incoming_dump *dump, struct cursor *payload,
                     struct error *error)
{
    uint32_t sent = cursor_u32(payload);
    uint32_t reason = dump->version > 1 ? cursor_u32(payload) : BAREPROF_DUMPED;
    uint32_t tables = dump->version > 1 ? cursor_u32(payload) : UINT32_MAX;
    if (sent != dump->memory_packets) {
        return error_set(error,
                         "the dump is incomplete: %" PRIu32 " of its %" PRIu32 " packets arrived",
                         dump->memory_packets, sent);
    }
    dump->open = false;
    struct snapshot snapshot = {0};
    struct target_memory memory = {.context = &dump->memory, .read = read_dumped};
    bool ok = snapshot_read(&snapshot, &memory, dump->control_address, error) &&
              recording_take_dump(&reader->recording, &snapshot, reason, tables, error);
    snapshot_free(&snapshot);
    return ok;
}

static bool take_ring(struct dump_reader *reader, uint32_t core, struct cursor *payload,
                      bool ends_record, struct error *error)
{
    uint32_t generation = cursor_u32(payload);
    uint32_t position = cursor_u32(payload);
    size_t size = payload->overrun ? 0 : cursor_left(payload);
    return size == 0 || recording_take_ring(&reader->recording, core, generation, position,
                                            cursor_take(payload, size), size, ends_record, error);
}

static bool take_payload(struct dump_reader *reader, uint32_t head, struct cursor *payload,
                         struct error *error)
{
    struct incoming_dump *dump = &reader->incoming[core_of(head)];
    uint32_t kind = dump_packet_kind(head);
    switch (kind) {
    case BAREPROF_PACKET_BEGIN:
        return begin_dump(dump, payload, error);
    case BAREPROF_PACKET_MEMORY:
        if (dump->open) {
            buffer_put_number(&dump->memory, payload->size, 4);
            buffer_append(&dump->memory, payload->data, payload->size);
            dump->memory_packets++;
        }
        return dump->memory.size <= LARGEST_DUMP ||
               error_set(error, "the dump is larger than the limit of %u MiB", LARGEST_DUMP >> 20);
    case BAREPROF_PACKET_END:
        return !dump->open || end_dump(reader, dump, payload, error);
    case BAREPROF_PACKET_RING:
    case BAREPROF_PACKET_RING_END:
        return take_ring(reader, core_of(head), payload, kind == BAREPROF_PACKET_RING_END, error);
    default:
        return true;
    }
}

static uint32_t checksum(uint32_t head, struct cursor payload)
{
    uint32_t sum = BAREPROF_CHECKSUM(BAREPROF_MAGIC, head);
    while (cursor_left(&payload) > 0) {
        uint32_t word = cursor_u32(&payload);
        sum = BAREPROF_CHECKSUM(sum, word);
    }
    return sum;
}

/* Takes the whole packets at the cursor, and leaves it at the start of the next. */
static bool take_packets(struct dump_reader *reader, struct cursor *stream, struct error *error)
{
    while (cursor_left(stream) >= 4) {
        struct cursor packet = *stream;
        uint32_t head = cursor_u32(&packet);
        uint32_t kind = dump_packet_kind(head);
        bool checked = (head & BAREPROF_PACKET_UNCHECKED) == 0;
        size_t size = (size_t)(head >> 16) * 4;
        if (kind >> 8 != BAREPROF_PACKET_FAMILY || size == 0 || (!checked && !reader->trusting)) {
            return error_set(error, "the dump is damaged: no packet starts at offset %" PRIu64,
                             reader->offset);
        }
        if (cursor_left(&packet) < size + (checked ? 4 : 0)) {
            break;
        }
        struct cursor payload = cursor_over(cursor_take(&packet, size), size);
        if (checked && cursor_u32(&packet) != checksum(head, payload)) {
            return error_set(
                error, "the dump is damaged: the packet at offset %" PRIu64 " fails its checksum",
                reader->offset);
        }
        if (!take_payload(reader, head, &payload, error)) {
            return false;
        }
        reader->offset += packet.offset - stream->offset;
        *stream = packet;
    }
    return true;
}

bool dump_reader_feed(struct dump_reader *reader, const void *data, size_t size,
                      struct error *error)
{
    /* In slices, so that a large file is never copied whole. */
    for (struct cursor input = cursor_over(data, size); cursor_left(&input) > 0;) {
        size_t slice = MIN(cursor_left(&input), 1u << 20);
        buffer_append(&reader->unread, cursor_take(&input, slice), slice);
        struct cursor stream = cursor_over(reader->unread.data, reader->unread.size);
        if (!take_packets(reader, &stream, error)) {
            reader->unread.size = 0;
            for (size_t core = 0; core < COUNT_OF(reader->incoming); core++) {
                reader->incoming[core].open = false;
            }
            return false;
        }
        buffer_consume(&reader->unread, stream.offset);
    }
    return true;
}

bool dump_reader_has_begun(const struct dump_reader *reader, uint32_t head)
{
    return reader->incoming[core_of(head)].open;
}

bool dump_reader_unfinished(const struct dump_reader *reader)
{
    bool unfinished = reader->unread.size > 0;
    for (size_t core = 0; core < COUNT_OF(reader->incoming); core++) {
        unfinished |= reader->incoming[core].open;
    }
    return unfinished;
}
