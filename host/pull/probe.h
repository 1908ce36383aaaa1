/* A pull through a debug server: what draining a runtime and sampling without one have in common.
 */
#ifndef PULL_PROBE_H
#define PULL_PROBE_H

#include "pull/pull.h"
#include "transport/debug_link.h"

#define PROBE_SLEEP_ADVICE "a chip that sleeps may need its debug clock kept on"
#define PROBE_RETRY_SECONDS 2.0 /* for which reads may go on failing */

/* A GDB server that takes longer to halt the target has let it run on meanwhile: st-util looks for
 * the request only ten times a second. */
#define PROBE_HALT_SECONDS 0.05

struct probe_breakpoint {
    uint64_t address;
    bool set;
};

struct probe {
    struct pull *pull;
    struct debug_link *link;
    bool flashed;
    bool at_rest; /* perhaps at reset, and not to run before its breakpoints are set */
    bool code_checked;
    struct probe_breakpoint at_start; /* of the runtime */
    struct probe_breakpoint at_exit;
    bool exited;
    bool earlier_saved; /* see probe_earlier.h */
    uint32_t mark;      /* see probe_owner.h; 0 until we have claimed the runtime */
    double renewal_due;
    uint64_t halts;
    uint64_t late_halts;
    double held_since;
    double held_seconds; /* before that */
};

void probe_begin(struct probe *probe, struct pull *pull, struct debug_link *link);

/* Takes our breakpoints away and closes the link. */
void probe_end(struct probe *probe);

/* A clock that stands while we hold the CPU. */
double probe_clock(const struct probe *probe);

/* Halts a running target: always, or only if the link cannot read it otherwise. */
bool probe_hold(struct probe *probe, struct error *error);
bool probe_visit(struct probe *probe, struct error *error);

/* Treats a target that has stopped as one that we hold, and so will run. */
void probe_take_over(struct probe *probe);

/* Both let a target that we hold run; one that has stopped stays so. The second then watches it. */
bool probe_release(struct probe *probe, struct error *error);
bool probe_run(struct probe *probe, double seconds, struct error *error);

/* Calls `attempt` in one visit after another, until it succeeds or has failed for too long. */
bool probe_retry(struct probe *probe, bool (*attempt)(void *context, struct error *error),
                 void *context, struct error *error);

/* These need a visit. The first is false if the ELF lacks the function or the chip a comparator. */
bool probe_break_at(struct probe *probe, struct probe_breakpoint *breakpoint, const char *function);
void probe_unbreak(struct probe *probe, struct probe_breakpoint *breakpoint);

/* Stops firmware that exits by semihosting before it can take OpenOCD or QEMU with it. */
void probe_catch_exit(struct probe *probe);

/* Says where and why a target has stopped, and takes its exit status if it has one. */
void probe_report_stop(struct probe *probe);

/* For a stopped target; NULL outside every function. */
const struct image_function *probe_stopped_in(struct probe *probe);

/* Compares the chip's code with the ELF's, but for the words from `skip_start` to `skip_end`. */
bool probe_check_code(struct probe *probe, uint64_t skip_start, uint64_t skip_end,
                      struct error *error);

/* Fails unless the control block and its tables are those of the ELF. */
bool probe_read_control(const struct probe *probe, uint32_t core, struct bareprof_control *control,
                        struct error *error);

/* Waits for the ELF's runtime to have started on core 0. `*prepared`: it was caught as it started.
 */
struct drain_settings;
bool probe_find_runtime(struct probe *probe, const struct drain_settings *settings,
                        struct bareprof_control *control, bool *prepared, struct error *error);

bool probe_drain(struct probe *probe, struct error *error);
bool probe_sample(struct probe *probe, struct error *error);

#endif
