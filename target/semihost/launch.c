#include "launch.h"

#include "../records.h"
#include "../sampler.h"
#include "trap.h"

#if defined(BAREPROF_SEMIHOSTING) && !defined(BAREPROF_OFF)

#define MODE_WRITE_BINARY 5
#define MODE_APPEND_BINARY 9
#define FAULT_STATUS 1

BAREPROF_NAMED const struct bareprof_launch bareprof_launch = {.path = "bareprof.dump"};

static intptr_t bareprof_host_file;

uint32_t bareprof_launch_flags;

static struct bareprof_semihosting {
    uint32_t counted_events;
    uint64_t ticks;
} bareprof_semihosting;

/* The host patches the constant, so the compiler must not believe its initialiser. */
BAREPROF_INLINE const struct bareprof_launch *bareprof_settings(void)
{
    const struct bareprof_launch *settings = &bareprof_launch;
    BAREPROF_OPAQUE(settings);
    return settings;
}

BAREPROF_INLINE void bareprof_send_words(const volatile uint32_t *words, uint32_t count)
{
    const uintptr_t arguments[] = {(uintptr_t)bareprof_host_file, (uintptr_t)words, count * 4};
    bareprof_trap(BAREPROF_SYS_WRITE, arguments);
}

/* A record of two words, in a third of bareprof_put_record's time: most samples of a large program
 * leave this way. */
BAREPROF_INLINE void bareprof_send_pair(uint32_t kind, uint32_t first, uint32_t second)
{
    uint32_t head = kind | 2u << 16;
    uint32_t sum = BAREPROF_CHECKSUM(BAREPROF_MAGIC, head);
    sum = BAREPROF_CHECKSUM(sum, first);
    const uint32_t record[] = {head, first, second, BAREPROF_CHECKSUM(sum, second)};
    bareprof_send_words(record, 4);
}

void bareprof_send_sample(uint32_t key, uint32_t tally)
{
    bareprof_send_pair(BAREPROF_RECORD_SAMPLE, key, tally);
}

BAREPROF_UNTRACED static void bareprof_put_file(const struct bareprof_sink *sink,
                                                const volatile uint32_t *words, uint32_t count)
{
    (void)sink;
    bareprof_send_words(words, count);
}

/* A call takes a debugger some 100 ms, so records are as long as they can be. */
static const struct bareprof_sink bareprof_file = {bareprof_put_file,
                                                   BAREPROF_RECORD_MAX_WORDS - 1};

BAREPROF_COLD static bool bareprof_open(uintptr_t mode)
{
    const volatile char *path = bareprof_settings()->path;
    uintptr_t length = 0;
    while (path[length] != '\0') {
        length++;
    }
    const uintptr_t arguments[] = {(uintptr_t)path, mode, length};
    bareprof_host_file = bareprof_semihost(BAREPROF_SYS_OPEN, arguments);
    return bareprof_host_file >= 0;
}

BAREPROF_COLD void bareprof_launch_begin(void)
{
    const struct bareprof_launch *settings = bareprof_settings();
    if (settings->rate_hz != 0) {
        bareprof_sampler_choose_rate(settings->rate_hz);
    }
    if ((settings->flags & BAREPROF_LAUNCH_HOSTED) != 0 && bareprof_open(MODE_APPEND_BINARY)) {
        bareprof_launch_flags = settings->flags;
        bareprof_launch_reset();
    }
}

bool bareprof_spill(uint32_t kind, const uint32_t *words, uint32_t count)
{
    if (!bareprof_launch_spills()) {
        return false;
    }
    bareprof_put_record(&bareprof_file, kind, words[0], words + 1, count - 1);
    return true;
}

bool bareprof_spill_pair(uint32_t kind, uint32_t first, uint32_t second)
{
    if (!bareprof_launch_spills()) {
        return false;
    }
    bareprof_send_pair(kind, first, second);
    return true;
}

BAREPROF_COLD void bareprof_launch_reset(void)
{
    const uint32_t generation = bareprof_control.generation;
    bareprof_spill(BAREPROF_RECORD_RESET, &generation, 1);
    bareprof_semihosting.counted_events = 0;
}

BAREPROF_COLD void bareprof_launch_dump(void)
{
    if ((bareprof_launch_flags & BAREPROF_LAUNCH_HOSTED) != 0) {
        bareprof_put_dump(&bareprof_file);
        return;
    }
    /* A host that drains has most of the profile already, and takes the rest itself. */
    bool drained = bareprof_control.bank != BAREPROF_BANK_WHOLE;
    if (bareprof_control.magic == BAREPROF_MAGIC && !drained && bareprof_open(MODE_WRITE_BINARY)) {
        bareprof_put_dump(&bareprof_file);
        bareprof_semihost(BAREPROF_SYS_CLOSE, &bareprof_host_file);
    }
}

BAREPROF_COLD void bareprof_launch_fault(void)
{
    if ((bareprof_settings()->flags & BAREPROF_LAUNCH_HOSTED) != 0) {
        bareprof_launch_dump();
        bareprof_semihost_exit(FAULT_STATUS);
    }
}

BAREPROF_COLD static uint32_t bareprof_check_duration(uint32_t duration_ms)
{
    struct bareprof_semihosting *state = &bareprof_semihosting;
    uint32_t period = bareprof_control.periods[bareprof_control.rate_slot];
    uint32_t events = bareprof_control.totals.events;
    state->ticks += (uint64_t)(events - state->counted_events) * period;
    state->counted_events = events;

    /* Both sides are in thousandths of a tick, which spares a 64-bit division. */
    uint64_t limit = (uint64_t)duration_ms * bareprof_control.timer.hz;
    if (state->ticks * 1000 >= limit) {
        bareprof_stop();
        bareprof_launch_dump();
        bareprof_semihost_exit(0);
    }
    bool near = (state->ticks + (uint64_t)period * BAREPROF_REQUEST_EVENTS) * 1000 > limit;
    return near ? 1 : BAREPROF_REQUEST_EVENTS;
}

uint32_t bareprof_launch_attend(void)
{
    uint32_t duration_ms = bareprof_settings()->duration_ms;
    return duration_ms == 0 ? BAREPROF_REQUEST_EVENTS : bareprof_check_duration(duration_ms);
}

#endif
