/* Everything that the runtime and the host share: the control block, the tables and the dump.
 * All fields are little-endian and of fixed width. On a 64-bit core an address is its low half, and
 * `address_high` completes it. docs/formats.md explains the protocol. */
#ifndef BAREPROF_FORMAT_H
#define BAREPROF_FORMAT_H

#include <stdint.h>

#define BAREPROF_FORMAT_VERSION 1u
#define BAREPROF_MAGIC 0x66725062u /* "bPrf" */

/* ---- The control block: the symbol `bareprof_control`, all zero until the first start ---- */

enum bareprof_table_id {
    BAREPROF_TABLE_HISTOGRAM, /* a build has this or the next: its "sample table" */
    BAREPROF_TABLE_STACKS,
    BAREPROF_TABLE_ARCS,
    BAREPROF_TABLE_TASKS,
    BAREPROF_TABLE_TIMING,
    BAREPROF_TABLE_COUNT
};

/* All-zero memory is a valid, empty table. */
struct bareprof_table {
    uint32_t address;
    uint32_t bytes; /* 0: not in this build */
};

enum bareprof_state {
    BAREPROF_STOPPED,
    BAREPROF_RUNNING,
    BAREPROF_FAULTED, /* see `fault_pc` */
};

/* The part of the sample table that takes samples. Each half is a whole table of its own, which a
 * host can read and zero while the other fills. */
enum bareprof_bank {
    BAREPROF_BANK_WHOLE,
    BAREPROF_BANK_LOW,
    BAREPROF_BANK_HIGH,
};

/* Written by the host alone, `serial` last. Within BAREPROF_REQUEST_EVENTS timer events of a
 * running profile, the timer interrupt applies it and copies `serial` to `acknowledged`. */
struct bareprof_request {
    uint32_t paused;  /* 1: record nothing, so that the host may read or zero any table */
    uint32_t bank;    /* change to or from WHOLE only while the sample table is all zero */
    uint32_t rate_hz; /* 0: leave it */
    uint32_t restart; /* 1: the host has zeroed the tables; zero the events as well */
    uint32_t serial;
};
#define BAREPROF_REQUEST_EVENTS 32u

struct bareprof_totals {
    uint32_t events;        /* timer events recorded, modulo 2^32: the sum of all sample counts */
    uint32_t closed_events; /* `events` when the last request was applied */
    uint32_t timed_samples; /* the handler times itself on some samples: their number, */
    uint32_t timed_ticks;   /* and their cost. Both are halved now and then; the ratio counts. */
};

#define BAREPROF_RATE_SLOTS 4u

struct bareprof_timer {
    uint32_t hz;      /* ticks a second; 0 if the timer is in other use and was left alone */
    uint32_t longest; /* the longest delay that it can hold, in ticks */
};

struct bareprof_control {
    uint32_t magic; /* written last */
    uint32_t version;
    uint32_t address; /* of this block, which places a RAM dump */
    uint32_t address_high;
    uint32_t anchor;     /* the address of bareprof_start, as a function pointer holds it */
    uint32_t code_start; /* BAREPROF_CHECKSUM over these words of code ties a dump to its ELF */
    uint32_t code_end;
    uint32_t code_sum;
    struct bareprof_table tables[BAREPROF_TABLE_COUNT];
    struct bareprof_timer timer;
    uint32_t state;
    uint32_t fault_pc;
    uint32_t generation;                   /* counts the firmware's own resets of the profile */
    uint32_t periods[BAREPROF_RATE_SLOTS]; /* mean ticks between events, for each rate used */
    uint32_t rate_slot;                    /* the one in use */
    uint32_t paused;                       /* these three as last applied */
    uint32_t bank;
    uint32_t acknowledged;
    struct bareprof_request request;
    struct bareprof_totals totals;
};

/* ---- Samples ---- */

/* A context says who was running: 0 is the main thread. A handler is its exception number on
 * Cortex-M, and its interrupt number plus one elsewhere. */
#define BAREPROF_CONTEXT_FIRST_TASK 448u /* plus the index in the task table */
#define BAREPROF_CONTEXT_OTHER_TASK 511u /* the task table was full */

/* A tag is a context and a rate slot. */
#define BAREPROF_CONTEXT_BITS 9u
#define BAREPROF_TAG_BITS 11u
#define BAREPROF_TAG_MASK ((1u << BAREPROF_TAG_BITS) - 1)

/* Code is 2-byte aligned, so bit 0 of a sampled PC is free to say that the timer was held off, and
 * that the PC is only where that ended. */
#define BAREPROF_PC_MASKED 1u

/* The histogram is an array of these. The same PC and tag may stand in several. */
struct bareprof_entry {
    uint32_t key;
    uint32_t tally; /* from the low end: the tag, BAREPROF_ENTRY_MERGED, the count; 0: free */
};

/* The tag is folded into the PC, so that a search reads one word. This also turns a key back. */
#define BAREPROF_KEY(pc, tally) ((pc) ^ (tally) << (32 - BAREPROF_TAG_BITS))

/* The entry may hold samples of other PCs as well. */
#define BAREPROF_ENTRY_MERGED (1u << BAREPROF_TAG_BITS)
#define BAREPROF_COUNT_SHIFT 12u

/* Entries stand in sets. A full histogram merges within aligned lines of code where it can, and
 * else into the last entry of a set. */
#define BAREPROF_WAYS 8u
#define BAREPROF_LINE_SHIFT 6u

/* A line's entry takes in other PCs until it has the samples of this much of the table. Less
 * starves cold code of entries, and more lets small hot functions take each other's time. */
#define BAREPROF_HEAVY_BYTES 112u

/* A count is exact below this. Above, it is a floating-point number that is rounded at random:
 * (2^15 + its low 15 bits) << BAREPROF_COUNT_SCALE, which lasts a year at 1 kHz. */
#define BAREPROF_COUNT_EXACT (1u << 19)
#define BAREPROF_COUNT_OCTAVE (1u << 15)
#define BAREPROF_COUNT_SCALE(count) ((count) / BAREPROF_COUNT_OCTAVE - 12u)

/* ---- Calls ---- */

/* The callee is `sum - caller`: the address that the hook returns to. The same arc may stand in
 * two slots. Slots are never moved or freed, and counts only grow. */
struct bareprof_arc {
    uint32_t sum;
    uint32_t caller; /* the callee's return address */
    uint32_t count;
    uint32_t count_high; /* with BAREPROF_ARC_TAKEN */
};
#define BAREPROF_ARC_TAKEN 0x80000000u
#define BAREPROF_SKETCH_WORDS 8u

/* The arc table is this header, then a power of two of slots. */
struct bareprof_arcs_header {
    uint32_t sketch[BAREPROF_SKETCH_WORDS]; /* Flajolet-Martin bitmaps of the arcs that were lost */
    uint32_t lost;                          /* calls that found no slot */
    uint32_t lost_high;
    uint32_t used;       /* slots */
    uint32_t multiplier; /* of the hash; 0 turns every call away */
};

/* ---- Tasks ---- */

#define BAREPROF_NAME_BYTES 20u

/* Slots are filled in order and never reused, so a name outlives its task. */
struct bareprof_task {
    uint32_t handle;                /* 0: a free slot */
    char name[BAREPROF_NAME_BYTES]; /* NUL-padded */
};

/* ---- Timing ---- */

/* The timing table is this header, then a power of two of slots. Times are in ticks of the counter,
 * without the hooks' cost, which can leave a small one below zero. */
struct bareprof_timing_header {
    uint32_t counter_ticks; /* these two passed in the same time, which gives the counter's rate */
    uint32_t timer_ticks;
    uint32_t call_cost;     /* taken out for each call */
    uint32_t fraction_bits; /* a coarse counter is read shifted left by so many */
    uint64_t lost_slots;    /* calls not timed because the table was full, */
    uint64_t lost_depth;    /* or because too many were under way */
};

/* A function or region. One that was under way in two tasks or handlers at once has two slots. */
struct bareprof_timed {
    uint32_t key;   /* 0: a free slot */
    uint32_t depth; /* calls under way */
    uint64_t hits;  /* calls timed from start to end, */
    int64_t sum;    /* their time with children, */
    int32_t least;  /* and its extremes */
    int32_t most;
    int64_t children; /* the time of what it called */
    int64_t nested;   /* the part of `sum` and `partial` that lies inside another call of itself */
    int64_t partial;  /* the time of calls that are under way, or that spanned a stop, */
    uint32_t unfinished; /* and their number, with BAREPROF_TIMED_REGION */
    uint32_t address;    /* of the function, or of a region's name */
};
#define BAREPROF_TIMED_REGION 0x80000000u
#define BAREPROF_HANDLERS_REGION "<interrupts>"

/* From BAREPROF_EXTREME_EXACT up, an extreme counts in coarser units. */
#define BAREPROF_EXTREME_EXACT 0x40000000
#define BAREPROF_EXTREME_SHIFT 16

/* ---- The dump: a series of records ---- */

/* A record is words: a head (kind in the low half, the number of payload words in the high half),
 * the payload, and BAREPROF_CHECKSUM of all before it, from BAREPROF_MAGIC. */
enum bareprof_record {
    BAREPROF_RECORD_BEGIN = 0xb001, /* BAREPROF_MAGIC, version, the control block's address */
    BAREPROF_RECORD_MEMORY,         /* an address and the words there; what is left out is zero */
    BAREPROF_RECORD_END,            /* the number of MEMORY records since BEGIN */

    /* Under an emulator, what does not fit in a table goes straight to the host, before the dump.
     */
    BAREPROF_RECORD_SAMPLE, /* a struct bareprof_entry */
    BAREPROF_RECORD_CALL,   /* sum, caller */
    BAREPROF_RECORD_STACK,  /* as the stack table defines it */
    BAREPROF_RECORD_RESET,  /* the new generation: forget the records before */
};
#define BAREPROF_RECORD_MAX_WORDS 0xffffu

/* As text, a record is one line: this prefix, its bytes in base64, and the suffix. */
#define BAREPROF_LINE_PREFIX "#bp:"
#define BAREPROF_LINE_SUFFIX '#'

/* The constant `bareprof_launch`, in builds with semihosting. Before it starts an emulator, the
 * host may patch all of it. */
struct bareprof_launch {
    uint32_t flags;
    uint32_t rate_hz;     /* 0: as built */
    uint32_t duration_ms; /* dump and exit after this much profiled time; 0: never */
    char path[244];       /* the host file that takes the records */
};
#define BAREPROF_LAUNCH_HOSTED 1u /* semihosting is known to be served: a fault dumps and exits */
#define BAREPROF_LAUNCH_SPILL 2u  /* and it is free: send what does not fit in the tables */

/* One step of the checksum. Each step is a bijection, so no change to a single word is missed. A
 * macro, so that no build can instrument it. */
#define BAREPROF_CHECKSUM(sum, word) ((((sum) << 13 | (sum) >> 19) ^ (word)) * 0x9e3779b1u)

#endif
