/* What was measured on a target, as addresses and counts. It knows nothing of the ELF's contents.
 * Every source of data fills one of these, and every gmon.out is read into one. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/index_map.h"
#include "base/vector.h"
#include "capture/timeline.h"

enum capture_context_kind {
    CAPTURE_MAIN_THREAD,
    CAPTURE_HANDLER, /* `id` is the runtime's context number */
    CAPTURE_TASK,    /* `id` is the task's handle; 0 for tasks beyond the runtime's table */
};

#define CAPTURE_NAME_BYTES 32
#define CAPTURE_MOST_IN_ORDER 32768u
#define CAPTURE_MOST_CORES 256u

/* Each core has its own main thread, handlers and tasks. */
struct capture_context {
    uint32_t kind;
    uint64_t id;
    char name[CAPTURE_NAME_BYTES]; /* a task's name, if known; NUL-terminated, any bytes */
    uint32_t core;

    /* In an exact capture, where the handler or task began. Its `id` is then the exception number
     * if that is known, or else 0; for a task, it counts from 1 those that began there. */
    uint64_t entry;
};

/* A handler that was seen enabled at the timer's priority, so that the timer cannot preempt it. */
struct capture_rival {
    uint32_t number; /* the runtime's context number */
    uint32_t core;
};

/* What `handler_ticks` among the facts is to core 0, for a further core. */
struct capture_core {
    uint32_t number;
    uint64_t handler_ticks;
};

enum capture_frame_kind {
    CAPTURE_FRAME_CALL,        /* `address` is a return address */
    CAPTURE_FRAME_INTERRUPTED, /* `address` is the PC at which a handler broke in */
    CAPTURE_FRAME_CUT,         /* the root of a stack that could not be finished; no address */
};

/* A node of the tree of callers. A parent comes before its children. */
struct capture_frame {
    uint64_t address; /* without the Thumb bit, as is every code address here */
    uint32_t parent;  /* NO_INDEX at a root */
    uint32_t kind;
};

enum capture_sample_flag {
    CAPTURE_SAMPLE_LATE = 1,   /* the timer was served late; the analysis decides why from `pc` */
    CAPTURE_SAMPLE_MERGED = 2, /* a full table folded other samples into these, without bias */
    CAPTURE_SAMPLE_BEHIND_HANDLER = 4, /* the timer waited for a rival; `pc` is not the rival's */
    CAPTURE_SAMPLE_PERHAPS_BEHIND = 8, /* with LATE: the runtime cannot see whether it did that */
    CAPTURE_SAMPLE_IN_ANY_HANDLER =
        16,                          /* the time of handlers that preempted the sampler; no `pc` */
    CAPTURE_SAMPLE_ASLEEP = 1 << 20, /* exact: time asleep in the wfi at `pc`; no instructions */
};

/* The first five fields are the key. The time is events * period / timer_hz. */
struct capture_sample {
    uint64_t pc;
    uint32_t context; /* index; 0 is the main thread */
    uint32_t caller;  /* index of the innermost calling frame, or NO_INDEX */
    uint32_t period;  /* mean ticks between events */
    uint32_t flags;
    uint64_t events;
    double merge_variance; /* in events squared: what a full table adds to the sampling noise */
    uint64_t cycles;       /* of these events, if the capture has a `cycle_model` */
};

/* In an exact capture, the `caller` of a handler and of a task's first function. A tail call's is
 * the address after the jump, and every other is certain too. */
#define CAPTURE_CALLER_INTERRUPT 0xfffffff8u
#define CAPTURE_CALLER_TASK 0u

struct capture_arc {
    uint64_t caller; /* the return address, unchecked: it may be EXC_RETURN, or junk */
    uint64_t callee; /* where the hook returns to, inside the callee */
    uint64_t calls;
};

#define CAPTURE_MOST_NESTED 256u

/* In an exact capture, the moments at which handlers made a stack deepest. An item is where one
 * thread or handler stood, and `outer` is an earlier item: what that handler had broken into. */
struct capture_nesting {
    uint64_t pc;
    uint32_t context;
    uint32_t caller;
    uint32_t outer;  /* NO_INDEX for a thread */
    uint32_t parked; /* 1: this is where a main thread last gave up the core */
};

enum capture_timing_kind {
    CAPTURE_TIMED_FUNCTION, /* `address` is the function */
    CAPTURE_TIMED_REGION,   /* `address` is the region's name, a C string in the ELF */
};

/* Times are in ticks of `timing_hz`, with the hooks' own cost already taken out. */
struct capture_timing {
    uint64_t address;
    uint32_t kind;
    uint64_t hits;
    double own;
    double total;   /* with children; recursion counts once */
    double minimum; /* these three are per call, with children */
    double mean;
    double maximum;
    double minimum_cycles; /* likewise, if the capture has a `cycle_model` */
    double mean_cycles;
    double maximum_cycles;
};

enum capture_feature {
    CAPTURE_HAS_CALLS = 1, /* built to count calls, whether or not any was made */
    CAPTURE_HAS_STACKS = 2,
    CAPTURE_HAS_TASKS = 4,
    CAPTURE_HAS_TIMING = 8,
    CAPTURE_FAULTED = 16,      /* see `fault_pc` */
    CAPTURE_EMULATED = 32,     /* time is QEMU's instruction count, not cycles */
    CAPTURE_BY_PCSR = 64,      /* sampled by the probe, with no runtime */
    CAPTURE_BY_HALTING = 128,  /* likewise */
    CAPTURE_TIMER_TAKEN = 256, /* the runtime found its timer in use, and took no samples */
    CAPTURE_STOPPED = 512,     /* the host ended the run, so its length says nothing about speed */
    CAPTURE_HANDLER_APART = 1024,   /* `handler_ticks` lies outside the samples' time, not inside */
    CAPTURE_CALLS_CUT_SHORT = 2048, /* a boot or window ended before its calls were last read */
    CAPTURE_CORE_LEFT_OUT = 1 << 14, /* a core that the build has no room for called the runtime */
    CAPTURE_CALLS_UNPRIVILEGED = 1 << 15, /* some code ran unprivileged, and so uncounted */

    /* Of timing and the timeline. */
    CAPTURE_HANDLERS_UNHOOKED = 1 << 16,   /* some or all ran outside the hooks */
    CAPTURE_TIMING_UNPRIVILEGED = 1 << 17, /* thread code ran without privileges, so untimed */
    CAPTURE_TIMELINE_CROWDED = 1 << 18,    /* the target had no slot to count some passes in */

    /* Counted under QEMU. An event, and a tick of the timings, is one instruction. Nothing is late,
     * and no frame or caller needs checking. */
    CAPTURE_EXACT = 1 << 20,
};

enum capture_cycle_model {
    CAPTURE_NO_CYCLES,
    CAPTURE_CORTEX_M0,
    CAPTURE_CORTEX_M0PLUS,
    CAPTURE_CORTEX_M3,
    CAPTURE_CORTEX_M4,
    CAPTURE_CYCLE_MODELS
};

/* What is known of a fault. Only an exact run knows the first three. */
enum capture_fault_kind {
    CAPTURE_FAULT_UNKNOWN,
    CAPTURE_FAULT_LOCK_UP,
    CAPTURE_FAULT_STUCK,     /* a trap at `fault_pc` led to the endless loop at `fault_target` */
    CAPTURE_FAULT_WILD_JUMP, /* from `fault_pc` to `fault_target`, which is 0 if it is not known */
    CAPTURE_FAULT_OVERFLOW,  /* of a stack; `fault_pc` is 0 if it was lost with the stack */
};

/* All of one width, so that the file can hold them as a list that later versions extend.
 * A new fact goes last, and has a line in capture_merge. */
struct capture_facts {
    uint64_t features;
    uint64_t firmware_id; /* of the ELF that it was checked against; 0 until then */
    uint64_t timer_hz;
    uint64_t period;        /* the last one set, in ticks */
    uint64_t handler_ticks; /* core 0's time in the sampler; see CAPTURE_HANDLER_APART */
    uint64_t fault_pc;
    uint64_t sample_table_bytes;
    uint64_t arc_slots;
    uint64_t lost_calls;       /* above 0, every call count is a lower bound */
    uint64_t arc_slots_needed; /* an estimate of the size that would have lost none */
    uint64_t timing_hz;
    uint64_t timing_hook_ticks; /* taken out of the timings, in all */
    uint64_t timing_lost_slots; /* calls not timed because the table was full */
    uint64_t timing_lost_depth; /* calls not timed because they were too deep */
    uint64_t cycle_model;
    uint64_t fault_kind;
    uint64_t fault_target;
    uint64_t folded_calls; /* exact: calls whose stacks were too many or too deep to keep apart */
    uint64_t lost_events;  /* timer events that the runtime counted, and that never came */
    uint64_t longest_late_ticks;  /* the longest that the timer was seen to be held off, */
    uint64_t timer_range_ticks;   /* and the time after which it wraps */
    uint64_t timing_lost_counter; /* calls not timed because the counter stood still */
    uint64_t timing_stalls;       /* times that it was found standing */
    uint64_t timing_unannounced;  /* switches of task that timing noticed only later */
};

struct capture {
    struct capture_facts facts;
    VECTOR(struct capture_context) contexts;
    VECTOR(struct capture_frame) frames;
    VECTOR(struct capture_sample) samples;
    VECTOR(struct capture_arc) arcs;
    VECTOR(struct capture_timing) timings;
    VECTOR(struct capture_rival) rivals;
    VECTOR(struct capture_core) cores;

    /* The first samples again, in the order in which they were taken, which tells how precise their
     * counts are. One with no events stands between two runs. They have no period. */
    VECTOR(struct capture_sample) order;
    VECTOR(struct capture_nesting) nestings;
    VECTOR(struct timeline *) timelines; /* owned */

    /* For the add functions. A file's frames and samples are indexed only if more are added. */
    size_t indexed_frames;
    size_t indexed_samples;
    struct index_map context_index;
    struct index_map frame_index;
    struct index_map sample_key_index;
    struct index_map sample_index;
    struct index_map arc_index;
    struct index_map timing_index;
    struct index_map rival_index;
};

void capture_init(struct capture *capture);
void capture_free(struct capture *capture);

/* These return the index of an equal item where there is one, and sum counts under equal keys, so
 * memory follows the number of distinct items and not the length of the run. */
uint32_t capture_add_context(struct capture *capture, const struct capture_context *context);
uint32_t capture_add_frame(struct capture *capture, struct capture_frame frame);
void capture_add_sample(struct capture *capture, struct capture_sample sample);
void capture_add_in_order(struct capture *capture, struct capture_sample sample);
void capture_add_arc(struct capture *capture, struct capture_arc arc);
void capture_add_timing(struct capture *capture, struct capture_timing timing);
void capture_add_rival(struct capture *capture, struct capture_rival rival);
void capture_add_handler_ticks(struct capture *capture, uint32_t core, uint64_t ticks);

/* Adds `from` to `into`. Where their clocks differ, `from` is converted to that of `into`, so set a
 * fine one there first if both may be coarse. */
void capture_merge(struct capture *into, const struct capture *from);

uint64_t capture_events(const struct capture *capture);
uint64_t capture_samples_taken(const struct capture *capture); /* the events served on time */
uint64_t capture_handler_ticks(const struct capture *capture, uint32_t core);
uint64_t capture_calls(const struct capture *capture);
double capture_seconds(const struct capture *capture); /* of the core that ran longest */

/* As compilers name the core, such as "cortex-m0plus"; NULL for no model or an unknown one. */
const char *capture_cycle_model_name(uint64_t model);

#endif
