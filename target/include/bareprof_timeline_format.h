/* The timeline's records in the ring, and its table. docs/formats.md explains them. */
#ifndef BAREPROF_TIMELINE_FORMAT_H
#define BAREPROF_TIMELINE_FORMAT_H

#include "bareprof_format.h"

/* An event's tag is its kind, its subject, and the ticks since the event before. */
#define BAREPROF_SUBJECT_BITS 7u
#define BAREPROF_DELTA_SHIFT (BAREPROF_KIND_BITS + BAREPROF_SUBJECT_BITS)
#define BAREPROF_EVENT(kind, subject) ((uint32_t)(kind) | (uint32_t)(subject) << BAREPROF_KIND_BITS)
#define BAREPROF_SUBJECT_OF(tag) ((tag) >> BAREPROF_KIND_BITS & BAREPROF_SUBJECT_SPELLED)

/* It has no slot, and a SUBJECT record comes just before. */
#define BAREPROF_SUBJECT_SPELLED ((1u << BAREPROF_SUBJECT_BITS) - 1)

enum bareprof_timeline_kind {
    /* The subject is a slot of `passes`. */
    BAREPROF_KIND_ENTER = 16,
    BAREPROF_KIND_BEGIN = 24,
    BAREPROF_KIND_END = 28,

    /* The subject is a task: 0 for main, or one more than its slot in the task table. */
    BAREPROF_KIND_SWITCH = 32,
    BAREPROF_KIND_READY = 36,

    /* The subject is a slot of `labels`. */
    BAREPROF_KIND_WAIT = 40,
    BAREPROF_KIND_MARK = 44,
    BAREPROF_KIND_VALUE = 45, /* after the value */

    BAREPROF_KIND_EXIT = 20,    /* of the innermost handler */
    BAREPROF_KIND_NOTICE = 48,  /* the subject is an enum bareprof_notice */
    BAREPROF_KIND_SAMPLED = 52, /* ends the PIECEs; the subject is BAREPROF_SAMPLED_ flags */

    /* These are no events, and their tags have no ticks. */
    BAREPROF_KIND_GAP = 56,   /* above the kind: how many events were lost */
    BAREPROF_KIND_SYNC = 17,  /* the time of the event before; its high bits and task in the tag */
    BAREPROF_KIND_DELAY = 25, /* ticks to add to the next event's, if its tag cannot hold them */
    BAREPROF_KIND_LATE = 21,  /* the ticks of the timer for which the next sample was held off */
    BAREPROF_KIND_SUBJECT = 18, /* the key and name of a label, or a key; the wait as the subject */
    BAREPROF_KIND_PIECE = 19,   /* words of a sample's record, which may be in several pieces */
};
#define BAREPROF_FIRST_TIMELINE_KIND 16u
#define BAREPROF_PIECE_FIRST (1u << 31) /* in its tag */

#define BAREPROF_SAMPLED_COUNTS 1u /* for the profile too: it is not in the sample table */
#define BAREPROF_SAMPLED_NOW 2u    /* else it was held over from a sleep */

enum bareprof_notice {
    BAREPROF_NOTICE_STARTED,
    BAREPROF_NOTICE_STOPPED,
    BAREPROF_NOTICE_SAMPLER, /* its handler starts. An EXIT ends it. */
    BAREPROF_NOTICE_SLEEP,
    BAREPROF_NOTICE_WAKE,
    BAREPROF_NOTICE_TRIGGER,
    BAREPROF_NOTICE_FAULT,
    BAREPROF_NOTICE_OVER_BUDGET, /* the pass that has just ended */
    BAREPROF_NOTICE_WAIT,        /* plus an enum bareprof_wait: on no object */
};

/* The table is this header, `slots` of passes, as many labels, and the passes of each task. */
struct bareprof_timeline_header {
    uint32_t counter_ticks; /* these two passed in the same time, which gives the clock's rate */
    uint32_t timer_ticks;
    uint32_t slots;
    uint32_t sampler;       /* the number of its handler */
    uint32_t reports_waits; /* 1: the scheduler does */
    uint32_t flags;
    uint32_t time; /* of the last event or so, recorded or not */
    uint32_t time_high;
    uint32_t lost;    /* events since the last record, */
    uint32_t lost_at; /* which ends at this position of the ring */
};
#define BAREPROF_TIMELINE_HANDLERS 1u /* every interrupt runs between hooks */
#define BAREPROF_TIMELINE_CROWDED 2u  /* a handler or region has no slot, and is not counted */
#define BAREPROF_TIMELINE_FROZEN 4u   /* a trigger keeps what is in the ring */

/* The whole run of a handler, a region or a task, in ticks. A region takes one for each task or
 * handler that it is under way in at once. */
struct bareprof_passes {
    uint32_t key;   /* a region's name or BAREPROF_HANDLER_KEY; 0: a free slot */
    uint32_t state; /* the runtime's own, as are the next two */
    uint32_t start;
    uint32_t notable;
    uint32_t count;
    uint32_t longest;
    uint32_t budget; /* 0: none */
    uint32_t over;
};
#define BAREPROF_HANDLER_KEY(number) (~(uint32_t)(number)) /* its own inverse */

/* A mark or a value, whose key is its name, or an object that tasks wait on. */
struct bareprof_label {
    uint32_t key; /* 0: a free slot */
    uint32_t name;
    uint32_t wait;
};

#endif
