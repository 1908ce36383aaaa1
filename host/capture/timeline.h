/* What happened on one core, in order, on one clock. A capture holds a timeline for each core and
 * each boot, and times from two timelines are never compared. Events are kept packed, at about four
 * bytes each. */
#ifndef CAPTURE_TIMELINE_H
#define CAPTURE_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/index_map.h"
#include "base/vector.h"

/* With one more than this, the oldest quarter becomes a gap, so that an endless run is bounded. */
#define TIMELINE_MOST_EVENTS (1U << 24)

#define TIMELINE_NAME_BYTES 32

/* The name that a source gives to the subject of its own sampling handler. */
#define TIMELINE_PROFILER "<profiler>"

enum timeline_subject_kind {
    TIMELINE_CONTEXT,  /* `id` is an index of the capture's contexts: main, a task or a handler */
    TIMELINE_REGION,   /* `id` is the address of its name, a C string in the ELF */
    TIMELINE_FUNCTION, /* `id` is a function, whose calls are treated as passes of a region */
    TIMELINE_LABEL,    /* `id` is the address of the name of a mark or a value */
    TIMELINE_OBJECT,   /* `id` is the address of a mutex, a queue or the like */
    TIMELINE_SUBJECT_KINDS
};

/* What events are about. `kind` and `id` are the key; a source may set the rest at any time. */
struct timeline_subject {
    uint64_t id;
    uint32_t kind;
    char name[TIMELINE_NAME_BYTES]; /* if the target gave one; NUL-terminated, any bytes */
    uint64_t name_address;          /* or of an object's name, a C string in the ELF; else 0 */
    uint64_t budget;                /* ticks, as set on the target; 0 for none */

    /* What the target itself counted over the whole run, whatever became of the events. */
    bool counted;
    uint64_t passes;
    uint64_t passes_over; /* its budget */
    uint64_t longest;     /* elapsed ticks */
};

/* Where the code was. The fields are those of a capture_sample. */
struct timeline_place {
    uint64_t pc;
    uint32_t context;
    uint32_t caller;
    uint32_t flags;
};

/* `subject` is an index of `subjects`, but for the three kinds that take one of `places`. Where it
 * is optional or unused it may be NO_INDEX. An event belongs to the innermost open handler, or else
 * to the running task; that is main until an event says otherwise, and unknown after a gap. */
enum timeline_event_kind {
    TIMELINE_ENTER,   /* a handler starts */
    TIMELINE_EXIT,    /* a handler returns; optional: the innermost */
    TIMELINE_SWITCH,  /* this task runs from now on, or once the open handlers have returned */
    TIMELINE_RUNNING, /* this task was running already: for the start, and after a gap */
    TIMELINE_READY,   /* a task can run again */
    TIMELINE_WAIT,    /* the running task will block; optional: the object; enum timeline_wait */
    TIMELINE_BEGIN,   /* a region or a function */
    TIMELINE_END,     /* optional: the innermost of this task or handler */
    TIMELINE_MARK,
    TIMELINE_VALUE,  /* `argument` is the value, an int32_t */
    TIMELINE_MASK,   /* an optional place: interrupts are masked from here */
    TIMELINE_UNMASK, /* an optional place */
    TIMELINE_SAMPLE, /* a place, which stands for the `argument` ticks before now */
    TIMELINE_SLEEP,  /* the core sleeps, until TIMELINE_WAKE or a handler */
    TIMELINE_WAKE,
    TIMELINE_GAP,     /* `argument` events (0: some) were lost since the event before, if any */
    TIMELINE_PAUSE,   /* likewise, but the firmware had stopped the recording: nothing is missed */
    TIMELINE_TRIGGER, /* enum timeline_trigger; optional: the region that was over its budget */
    TIMELINE_EVENT_KINDS
};

enum timeline_wait {
    TIMELINE_WAIT_OTHER,
    TIMELINE_WAIT_DELAY,
    TIMELINE_WAIT_MUTEX,
    TIMELINE_WAIT_SEMAPHORE,
    TIMELINE_WAIT_QUEUE,
    TIMELINE_WAIT_EVENT, /* flags, or a notification */
    TIMELINE_WAITS
};

enum timeline_trigger {
    TIMELINE_TRIGGER_CALL, /* bareprof_trigger() */
    TIMELINE_TRIGGER_FAULT,
    TIMELINE_TRIGGER_BUDGET,
    TIMELINE_TRIGGERS
};

struct timeline_event {
    uint64_t time; /* ticks since the recording began, with the counter's wraps undone */
    uint32_t kind;
    uint32_t subject;
    uint32_t argument;
};

struct timeline {
    uint64_t hz;
    uint32_t core;
    VECTOR(struct timeline_subject) subjects;
    VECTOR(struct timeline_place) places;

    /* For the functions below. */
    struct buffer events;
    uint64_t event_count;
    uint64_t last_time;
    struct index_map subject_index;
    struct index_map variety_index;
    struct index_map place_index;
};

struct timeline *timeline_create(uint64_t hz, uint32_t core);
void timeline_free(struct timeline *timeline);

/* These return the index of an equal item where there is one. */
uint32_t timeline_add_subject(struct timeline *timeline, enum timeline_subject_kind kind,
                              uint64_t id);
uint32_t timeline_add_place(struct timeline *timeline, struct timeline_place place);

/* Add events in the order in which they happened. A time before the last becomes the last. */
void timeline_add(struct timeline *timeline, struct timeline_event event);

/* A copy for another capture, in which context i is `contexts[i]` and frame i is `frames[i]`. */
struct timeline *timeline_copy(const struct timeline *timeline, const uint32_t *contexts,
                               const uint32_t *frames);

struct timeline_reader {
    struct cursor cursor;
    uint64_t time;
};

struct timeline_reader timeline_read(const struct timeline *timeline);
bool timeline_next(struct timeline_reader *reader, struct timeline_event *event);

/* The body of a section of the capture file. Decoding gives NULL, with the cursor at the fault, for
 * a timeline that contradicts itself or a capture with so many contexts and frames. */
void timeline_encode(const struct timeline *timeline, struct buffer *bytes);
struct timeline *timeline_decode(struct cursor *cursor, size_t context_count, size_t frame_count);

#endif
