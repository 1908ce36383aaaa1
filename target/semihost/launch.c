#include "launch.h"

#if defined(BAREPROF_SEMIHOSTING) && !defined(BAREPROF_OFF)

#include "../cores.h"
#include "../sampler.h"
#include "../schedule.h"
#include "file.h"

#define FAULT_STATUS 1

/* Checkpoints come after so many events, and then after an eighth of the events so far. */
#define CHECKPOINT_EVENTS 8u
#define LONGEST_CHECKPOINT_EVENTS 1024u

uint32_t bareprof_launch_flags;

static struct bareprof_hosted_run {
    uint32_t duration_ms; /* 0: endless */
    uint32_t checkpoint_at;
    uint32_t counted_events; /* the totals as they were when `ticks` was brought up to date */
    uint32_t counted_cost;
    uint64_t ticks;
} BAREPROF_PER_CORE(bareprof_hosting);

#if BAREPROF_CORES > 1

/* Another core may write between two calls, so a packet is gathered first, and sent in one. */
#define ROW_WORDS 60u
static volatile uint32_t BAREPROF_PER_CORE(bareprof_outgoing)[4 + ROW_WORDS];

BAREPROF_INLINE void bareprof_write_packet(const uint32_t *lead,
                                           const struct bareprof_parts *packet)
{
    uint32_t count = packet->lead_count + packet->rest_count;
    for (uint32_t i = 0; i < count; i++) {
        bareprof_outgoing[i] =
            i < packet->lead_count ? lead[i] : packet->rest[i - packet->lead_count];
    }
    bareprof_file_write(bareprof_outgoing, count);
}

#else

#define ROW_WORDS (BAREPROF_PACKET_MAX_WORDS - 2)

BAREPROF_INLINE void bareprof_write_packet(const uint32_t *lead,
                                           const struct bareprof_parts *packet)
{
    bareprof_file_write(lead, packet->lead_count);
    bareprof_file_write(packet->rest, packet->rest_count);
}

#endif

BAREPROF_UNTRACED static void bareprof_put_unchecked(const struct bareprof_sink *sink,
                                                     const struct bareprof_parts *packet)
{
    (void)sink;
    const uint32_t lead[] = {packet->lead[0] | BAREPROF_PACKET_UNCHECKED, packet->lead[1],
                             packet->lead_count > 2 ? packet->lead[2] : 0,
                             packet->lead_count > 3 ? packet->lead[3] : 0};
    bareprof_write_packet(lead, packet);
}

static const struct bareprof_sink bareprof_emulator = {bareprof_put_unchecked, ROW_WORDS,
                                                       BAREPROF_CORES > 1};

BAREPROF_COLD void bareprof_launch_begin(void)
{
    const volatile struct bareprof_launch *settings = bareprof_settings();
    bareprof_choose_rate(settings->rate_hz);
    if ((settings->flags & BAREPROF_LAUNCH_HOSTED) != 0 && bareprof_file_open(true)) {
        bareprof_launch_flags = settings->flags;
        bareprof_hosting.duration_ms = settings->duration_ms;
        if ((settings->flags & BAREPROF_LAUNCH_RING) != 0) {
            bareprof_control.mode = BAREPROF_TO_RING;
        }
    }
}

/* The profiled time, which goes on through resets. */
BAREPROF_UNTRACED static uint64_t bareprof_count_ticks(void)
{
    struct bareprof_hosted_run *hosting = &bareprof_hosting;
    uint32_t events = bareprof_control.totals.events + bareprof_control.totals.preempting_events;
    uint32_t cost = bareprof_control.totals.cost;
    hosting->ticks += (uint64_t)(events - hosting->counted_events) * bareprof_schedule.period +
                      (cost - hosting->counted_cost);
    hosting->counted_events = events;
    hosting->counted_cost = cost;
    return hosting->ticks;
}

uint32_t bareprof_launch_events_left(uint32_t pending)
{
    if (bareprof_hosting.duration_ms == 0) {
        return BAREPROF_REQUEST_EVENTS;
    }
    /* All three are in thousandths of a tick, which spares a 64-bit division. */
    uint64_t limit = (uint64_t)bareprof_hosting.duration_ms * bareprof_control.timer.hz;
    uint64_t period = (uint64_t)bareprof_schedule.period * 1000;
    uint64_t ticks = bareprof_count_ticks() * 1000 + pending * period;
    if (ticks >= limit) {
        return 0;
    }
    return ticks + 2 * BAREPROF_REQUEST_EVENTS * period > limit ? 1 : BAREPROF_REQUEST_EVENTS;
}

BAREPROF_UNTRACED static void bareprof_send(void)
{
    struct bareprof_hosted_run *hosting = &bareprof_hosting;
    if (bareprof_launch_reads_ring()) {
        bareprof_put_ring(&bareprof_emulator);
    }
    uint32_t events = bareprof_control.totals.events;
    if (bareprof_launch_flags != 0 && (int32_t)(events - hosting->checkpoint_at) >= 0) {
        uint32_t wait = CHECKPOINT_EVENTS + events / 8;
        hosting->checkpoint_at =
            events + (wait < LONGEST_CHECKPOINT_EVENTS ? wait : LONGEST_CHECKPOINT_EVENTS);
        bareprof_put_dump(&bareprof_emulator, BAREPROF_CHECKPOINT,
                          BAREPROF_EVERY_TABLE & ~(1u << BAREPROF_TABLE_RING));
    }
}

uint32_t bareprof_launch_attend(bool may_send)
{
    uint32_t events = bareprof_launch_events_left(0);
    if (events == 0) {
        bareprof_stop();
        bareprof_launch_dump();
        bareprof_semihost_exit(0);
    }
    if (may_send) {
        uintptr_t masked = bareprof_mask();
        bareprof_send();
        bareprof_unmask(masked);
    }
    /* A reboot loses what has not been sent, which is then a small part of even a short boot. */
    uint32_t part = bareprof_control.totals.events / 16 + 1;
    return bareprof_launch_flags != 0 && part < events ? part : events;
}

BAREPROF_COLD bool bareprof_launch_empty_ring(void)
{
    if ((bareprof_launch_flags & BAREPROF_LAUNCH_RING) == 0 || bareprof_sampler_flushing()) {
        return false;
    }
    bareprof_put_ring(&bareprof_emulator);
    return true;
}

BAREPROF_COLD void bareprof_launch_copy(const uint32_t *words, uint32_t count)
{
    if (bareprof_launch_flags != 0) {
        bareprof_file_write(words, count);
    }
}

BAREPROF_COLD void bareprof_launch_dump(void)
{
    if (bareprof_launch_flags != 0) {
        bareprof_dump_cores(&bareprof_emulator, BAREPROF_END);
    } else {
        bareprof_file_dump();
    }
}

BAREPROF_COLD void bareprof_launch_before_reset(void)
{
    struct bareprof_hosted_run *hosting = &bareprof_hosting;
    if ((bareprof_launch_flags & BAREPROF_LAUNCH_WINDOWS) != 0 &&
        bareprof_control.generation != 0) {
        bareprof_take_turn();
        bareprof_put_dump(&bareprof_emulator, BAREPROF_DUMPED, BAREPROF_EVERY_TABLE);
        bareprof_end_turn();
    }
    bareprof_count_ticks();
    hosting->counted_events = 0;
    hosting->counted_cost = 0;
    hosting->checkpoint_at = 0;
}

BAREPROF_COLD void bareprof_launch_fault(void)
{
    if ((bareprof_settings()->flags & BAREPROF_LAUNCH_HOSTED) != 0) {
        bareprof_launch_dump();
        bareprof_semihost_exit(FAULT_STATUS);
    }
}

#endif
