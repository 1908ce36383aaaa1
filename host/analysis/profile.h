/* A capture explained by its ELF: the one model that every report reads. Nothing in it changes once
 * it is built. Times are in seconds, without the profiler's own; shares are fractions of
 * `firmware_seconds`. Indexes that may be absent are then NO_INDEX. */
#ifndef ANALYSIS_PROFILE_H
#define ANALYSIS_PROFILE_H

#include "base/vector.h"
#include "capture/capture.h"
#include "image/image.h"

enum profile_row_kind {
    PROFILE_FUNCTION,
    PROFILE_IDLE,           /* <idle> */
    PROFILE_MASKED,         /* <masked> */
    PROFILE_IDLE_OR_MASKED, /* <idle or masked>: both end in one routine */
    PROFILE_OUTSIDE,        /* <outside>: samples in no function */

    /* Callers only: these have no time of their own. */
    PROFILE_INTERRUPT,      /* <interrupt> */
    PROFILE_TASK,           /* <task>: the scheduler, as the caller of a task's first function */
    PROFILE_UNKNOWN_CALLER, /* <unknown>: the call is certain, its caller is not */
    PROFILE_CUT,            /* <cut>: the rest of a stack that could not be finished */

    /* <in A or B>: time in handlers that the timer cannot preempt. There may be several such rows.
     */
    PROFILE_HANDLERS,
};

/* Part of an array. */
struct profile_span {
    uint32_t first;
    uint32_t count;
};

#define PROFILE_NAME_JOINT " or " /* between the names of functions that share their code */

/* A source function with all its clones, or a pseudo function. With `by_line`, a run of
 * instructions of one line. */
struct profile_row {
    const char *name;   /* to show; namesakes have " (file.c)" or " (0x...)" added */
    const char *symbol; /* as in the symbol table */
    uint64_t address;
    uint32_t kind;
    uint32_t function; /* in image_functions(); its clones are those whose `source` is this */
    uint32_t file;     /* these two with `by_line` only */
    uint32_t line;

    /* How sure `share` is, for sampling and a full table together. A row a line makes rows most of
     * a report's memory, and these need few digits. */
    float share_low; /* the 95% interval */
    float share_high;
    float variance;

    uint32_t size;               /* bytes of code, with all its clones */
    uint32_t cycle;              /* in `cycles` */
    struct profile_span callees; /* of `edges` */
    struct profile_span callers; /* of `edges_by_callee` */
    uint64_t calls;              /* from other rows */
    uint64_t self_calls;
    double weight; /* the sum over the edges into it */

    double self;
    double events;  /* timer events; whole, unless they came in a stretch */
    double samples; /* the events that were not made up for a timer held off */
    double share;

    /* The call graph. Propagated children leave out the rest of the row's cycle, as in gprof. */
    double children;
    double total; /* self + children */
};

/* What an exact profile counted. The cycles mean something only if profile_has_cycles. */
struct profile_work {
    uint64_t instructions;
    uint64_t cycles;
};

struct profile_counts {
    struct profile_work own;   /* all that ran of the row's code */
    struct profile_work busy;  /* the same, without what was judged to be idling */
    struct profile_work total; /* `busy`, with callees */
};

/* There is no edge from a row to itself. Propagated edges within a cycle have no time. */
struct profile_edge {
    uint32_t caller;
    uint32_t callee;
    uint64_t calls; /* 0 if it was only seen in stacks or in the code */
    double
        weight;  /* by which propagated time is shared: `calls`, or a guess where none is counted */
    double self; /* the callee's own time on behalf of this caller; if propagated, its cycle's */
    double children; /* likewise */
};

/* Rows that call each other. */
struct profile_cycle {
    struct profile_span members; /* of `cycle_members` */
    uint64_t calls;              /* from outside */
    double weight;               /* likewise */
    uint64_t inner_calls;        /* between members, without their self_calls */
    double self;
    double children;
};

/* The time at one instruction, or spread over a stretch of code that starts there. */
struct profile_address {
    uint64_t address;
    uint32_t row;  /* of the function that holds it, or <outside> */
    uint32_t size; /* of the stretch; 0 for an instruction */
    double seconds;
    double events;
};

/* The calls from one place. */
struct profile_call_site {
    uint64_t address; /* inside the call instruction */
    uint32_t caller;
    uint32_t callee;
    uint64_t calls;
};

/* The main thread, a handler or a task. These shares ignore the filter. */
struct profile_context {
    const char *name;
    uint32_t kind; /* enum capture_context_kind */
    uint32_t core;
    uint64_t id;
    bool selected;
    double seconds;
    double idle_seconds; /* part of `seconds` */
    double events;
    double share;
};

/* The share of a core's time in which it is not idle, as it would be without the profiler. */
struct profile_load {
    double share;
    double low; /* the 95% interval; time that may be idle or masked widens it */
    double high;
    double with_profiler;
};

struct profile_core {
    uint32_t number;
    double seconds; /* with the profiler's own */
    struct profile_load load;
};

struct profile_timing {
    const char *name;
    uint32_t row; /* NO_INDEX for a region */
    uint64_t hits;
    double own;
    double total;
    double minimum;
    double mean;
    double maximum;
    double minimum_cycles; /* these three if profile_has_cycles */
    double mean_cycles;
    double maximum_cycles;
};

enum profile_diagnosis_kind {
    PROFILE_TIMER_NEVER_FIRED,
    PROFILE_TIMER_PRIORITY_LOW,
    PROFILE_TIMER_TAKEN,
    PROFILE_NOT_INSTRUMENTED,
    PROFILE_CALLS_LOST,
    PROFILE_CALLS_UNPRIVILEGED,
    PROFILE_CALLERS_UNKNOWN,
    PROFILE_TIMINGS_LOST,
    PROFILE_HANDLER_UNTIMED,
    PROFILE_STACKS_CUT,
    PROFILE_FAULTED,
    PROFILE_HANDLERS_UNSEEN,
    PROFILE_IDLE_UNSURE,
    PROFILE_LOAD_UNSURE,
    PROFILE_CALLERS_INFERRED,
    PROFILE_NO_TASKS,
    PROFILE_TIMER_WRAPPED,
    PROFILE_STACKS_FOLDED,
    PROFILE_TIMINGS_ESTIMATED,
    PROFILE_TIMELINE_PARTIAL,
};

struct profile_diagnosis {
    uint32_t kind;
    const char *text; /* whole sentences on one line: what was seen, and what to try */
};

struct profile_summary {
    struct capture_facts facts; /* losses, the table size needed, features, the fault's PC */

    /* Of the whole run and summed over its cores, whatever the filter. */
    double seconds;
    double overhead_seconds; /* hooks, their call sequences and veneers, and the handler */
    double handler_seconds;  /* part of the overhead */
    double returned_seconds; /* the part of the overhead that came out of idle time, and is idle */
    double events;
    double samples;
    double rate_hz; /* events / seconds; 0 without samples */

    /* Of what the filter selects. */
    struct profile_load load; /* the mean of the cores, whatever tasks are selected */
    double firmware_seconds;  /* the sum of every row's `self` */
    double firmware_events;
    double idle_seconds;
    double masked_seconds;
    double uncounted_seconds; /* in code without hooks, whose callers were inferred */
    double cut_seconds;       /* in stacks that were not finished */
    struct profile_work work; /* the sums of `counts` */
    struct profile_work busy_work;

    uint64_t calls;
    uint32_t fault_row;
    bool measured; /* graph times come from stacks; else they are propagated by call counts */
    bool filtered; /* call counts and timings are still those of the whole run */
};

struct profile {
    const struct image *image;
    struct profile_summary summary;

    VECTOR(struct profile_row) rows; /* every function by address, used or not; then pseudo rows */
    VECTOR(struct profile_counts) counts; /* for each row, if profile_is_exact */
    VECTOR(uint32_t) ranking; /* rows with time, calls or edges: by self, then calls, then name */
    VECTOR(uint32_t) callers_first; /* every row; a cycle's members stand together */

    VECTOR(struct profile_edge) edges; /* by caller, then callee */
    VECTOR(uint32_t) edges_by_callee;  /* indexes of `edges`, by callee, then caller */
    VECTOR(struct profile_cycle) cycles;
    VECTOR(uint32_t) cycle_members;              /* rows */
    VECTOR(struct profile_call_site) call_sites; /* in no order; self-calls too */

    VECTOR(struct profile_address) addresses;   /* by address; no idle, masked or overhead time */
    VECTOR(struct profile_address) masked_ends; /* where masked time ended; longest first */
    VECTOR(struct profile_context) contexts;    /* those with time, longest first */
    VECTOR(struct profile_core) cores;          /* by number, from 0; never empty */
    VECTOR(struct profile_timing) timings;      /* by own time, longest first */
    VECTOR(struct profile_diagnosis) diagnoses;
    VECTOR(struct history *) histories; /* see timeline/history.h; the filter leaves them whole */
    struct stack_uses *stack_uses; /* see stack_use/stack_use.h; NULL unless it was asked for */

    struct profile_store *store; /* private to this folder */
};

/* Every instruction was counted, so no figure has an interval. */
static inline bool profile_is_exact(const struct profile *profile)
{
    return profile->summary.facts.features & CAPTURE_EXACT;
}

static inline bool profile_has_cycles(const struct profile *profile)
{
    return profile_is_exact(profile) &&
           capture_cycle_model_name(profile->summary.facts.cycle_model) != NULL;
}

/* The edge from the row's caller number `i`. */
static inline const struct profile_edge *profile_edge_into(const struct profile *profile,
                                                           uint32_t row, uint32_t i)
{
    uint32_t at = profile->rows.items[row].callers.first + i;
    return &profile->edges.items[profile->edges_by_callee.items[at]];
}

/* Whether the row has time that lies at no address, and so is not in `addresses`. */
static inline bool profile_row_is_placeless(const struct profile_row *row)
{
    return row->kind != PROFILE_FUNCTION && row->kind != PROFILE_OUTSIDE && row->events > 0;
}

/* The row of any kind but PROFILE_FUNCTION and PROFILE_HANDLERS. */
uint32_t profile_pseudo_row(const struct profile *profile, enum profile_row_kind kind);

/* How long the run took: the longest of its cores' times. */
double profile_duration(const struct profile *profile);

/* The row whose code holds the address, or NO_INDEX. */
uint32_t profile_row_at(const struct profile *profile, uint64_t address);

/* The part of `addresses` from `start` up to `end`. */
struct profile_span profile_addresses_in(const struct profile *profile, uint64_t start,
                                         uint64_t end);

#endif
