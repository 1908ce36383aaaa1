#include "pull/probe_owner.h"

#include "base/cursor.h"
#include "capture/drain_read.h"
#include "os/clock.h"

#define RENEWAL_SECONDS 0.5

/* Visits may be a second apart. Looks are counted, since a slow probe slows the other pull too. */
#define LOOKS 12
#define LOOK_SECONDS 0.25

/* A mark is a name and, in its low byte, a count of renewals. */
#define COUNT_MASK 0xffU

static uint64_t mark_address(const struct probe *probe)
{
    return probe->pull->control_address + offsetof(struct bareprof_control, owner);
}

struct look {
    struct probe *probe;
    uint32_t mark;
};

static bool read_mark(void *context, struct error *error)
{
    struct look *look = context;
    struct buffer bytes = {0};
    bool ok =
        drain_read(&look->probe->link->memory, mark_address(look->probe), 4, NULL, &bytes, error);
    struct cursor cursor = cursor_over(bytes.data, bytes.size);
    look->mark = cursor_u32(&cursor);
    buffer_free(&bytes);
    return ok;
}

static bool write_mark(struct probe *probe, uint32_t mark, struct error *error)
{
    const struct target_memory *memory = &probe->link->memory;
    struct buffer bytes = {0};
    buffer_put_number(&bytes, mark, 4);
    bool ok = memory->write(memory->context, mark_address(probe), bytes.data, bytes.size, error);
    buffer_free(&bytes);
    probe->mark = ok ? mark : probe->mark;
    return ok;
}

static bool is_ours(const struct probe *probe, uint32_t mark)
{
    return (mark | COUNT_MASK) == (probe->mark | COUNT_MASK);
}

bool probe_check_vacant(struct probe *probe, uint32_t mark, struct error *error)
{
    struct look look = {probe, mark};
    for (unsigned looks = 0; mark != 0 && look.mark == mark && looks < LOOKS &&
                             probe->link->state != DEBUG_STOPPED && !interrupt_requested();
         looks++) {
        pull_status(probe->pull, "checking that no other gmonpull is reading this target");
        if (!probe_run(probe, LOOK_SECONDS, error) ||
            !probe_retry(probe, read_mark, &look, error)) {
            return false;
        }
    }
    if (mark != 0 && interrupt_requested()) {
        return error_set(error, "interrupted before the profile began");
    }
    return look.mark == mark || look.mark == 0 ||
           error_raise(error, ERROR_OTHER_PULL,
                       "another gmonpull is reading this target; let it finish, or end it");
}

bool probe_claim(struct probe *probe, struct error *error)
{
    uint32_t name = (uint32_t)(uint64_t)(clock_now() * 1e9) << 8 | 1U << 31;
    probe->renewal_due = 0; /* which finds out if two have claimed it at once */
    return write_mark(probe, name, error);
}

bool probe_renew_claim(struct probe *probe, struct error *error)
{
    struct look look = {probe, 0};
    if (probe->mark == 0 || clock_now() < probe->renewal_due) {
        return true;
    }
    if (!read_mark(&look, error)) {
        return false;
    }
    if (is_ours(probe, look.mark)) {
        probe->renewal_due = clock_now() + RENEWAL_SECONDS;
        return write_mark(probe, (look.mark & ~COUNT_MASK) | ((look.mark + 1) & COUNT_MASK), error);
    }

    /* After a reset the memory may be anybody's, so it is left alone. */
    struct bareprof_control control;
    struct error ignored;
    return !drain_read_control(&probe->link->memory, probe->pull->control_address, &control,
                               &ignored) ||
           control.owner == 0 || is_ours(probe, control.owner) ||
           error_raise(error, ERROR_OTHER_PULL, "another gmonpull has taken over the target");
}

void probe_drop_claim(struct probe *probe)
{
    struct look look = {probe, 0};
    struct error ignored;
    if (probe->mark != 0 && probe_visit(probe, &ignored) && read_mark(&look, &ignored) &&
        is_ours(probe, look.mark)) {
        write_mark(probe, 0, &ignored);
    }
    probe->mark = 0;
}
