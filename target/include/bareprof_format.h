/* Everything that the runtime and the host share: the control block, the ring, the tables and the
 * dump. All fields are little-endian and of fixed width. On a 64-bit core an address is its low
 * half, and `address_high` completes it. docs/formats.md explains the protocol. */
#ifndef BAREPROF_FORMAT_H
#define BAREPROF_FORMAT_H

#include <stdint.h>

#define BAREPROF_FORMAT_VERSION 2u
#define BAREPROF_MAGIC 0x66725062u /* "bPrf" */

/* ---- The control block: the symbol `bareprof_control`, all zero until the first start ---- */

/* A build for several cores has an array of them instead, `bareprof_control_by_core`. */
#define BAREPROF_MOST_CORES 8u

/* New tables go at the end. A reader skips those that it does not know. */
enum bareprof_table_id {
    BAREPROF_TABLE_HISTOGRAM, /* a build has this or the next: its "sample table" */
    BAREPROF_TABLE_STACKS,
    BAREPROF_TABLE_ARCS,
    BAREPROF_TABLE_TASKS,
    BAREPROF_TABLE_TIMING,
    BAREPROF_TABLE_RING,
    BAREPROF_TABLE_RIVALS,
    BAREPROF_TABLE_TIMELINE,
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
#define BAREPROF_FAULT_OVERFLOW 1u /* in `fault_pc`: a stack overflowed */

/* Where a running profile puts its samples. */
enum bareprof_mode {
    BAREPROF_TO_TABLE, /* nobody reads the ring */
    BAREPROF_TO_RING,  /* and to the table while the ring is full */
    BAREPROF_PAUSED,   /* nowhere, and the hooks are shut: a host may read or zero any table */
};

/* Written by the host alone, `serial` last. Within BAREPROF_REQUEST_EVENTS timer events of a
 * running profile, the timer interrupt applies it and copies `serial` to `acknowledged`. */
struct bareprof_request {
    uint32_t mode;
    uint32_t rate_hz; /* 0: leave it */
    uint32_t restart; /* 1: the host has zeroed the tables; zero the totals as well */
    uint32_t serial;
};
#define BAREPROF_REQUEST_EVENTS 64u

/* Positions in the ring count words, modulo 2^32. Each has one writer. */
struct bareprof_positions {
    uint32_t head;  /* the runtime's: the end of the newest record */
    uint32_t start; /* the runtime's: records before this belong to a profile that was reset */
    uint32_t tail;  /* the reader's: it has all before this */
};

/* Since the profile began. */
struct bareprof_totals {
    uint32_t events;       /* timer events recorded, modulo 2^32: the sum of all sample counts */
    uint32_t lost_events;  /* beside those: the ring was full while the table was being sent */
    uint32_t longest_late; /* the longest that an event has waited, in ticks */
    uint32_t cost;         /* ticks spent on sampling. They are in no event's period. */
    uint32_t cost_high;
    uint32_t preempting_events; /* periods' worth of handlers that ran while a sample was taken */
};

#define BAREPROF_RATE_SLOTS 4u

struct bareprof_timer {
    uint32_t hz;      /* ticks a second; 0 if the timer has always been in other use */
    uint32_t longest; /* the longest delay that it can hold, in ticks: half of its range */
};

/* The runtime's checksum of a stretch of code, which ties a profile to its ELF. */
struct bareprof_code_sum {
    uint32_t start;
    uint32_t end;
    uint32_t sum; /* BAREPROF_CHECKSUM of its words, from BAREPROF_MAGIC */
};
#define BAREPROF_CODE_SUMS 2u

struct bareprof_control {
    /* What never changes. */
    uint32_t magic; /* written last */
    uint32_t version;
    uint32_t address; /* of this block, which places an image of RAM */
    uint32_t address_high;
    uint32_t core;
    uint32_t anchor; /* the address of bareprof_start, as a function pointer holds it */
    struct bareprof_code_sum code[BAREPROF_CODE_SUMS];

    /* What changes with a start, a rate or a fault. */
    struct bareprof_timer timer;
    uint32_t periods[BAREPROF_RATE_SLOTS]; /* mean ticks between events, for each rate used */
    uint32_t fault_pc;                     /* with BAREPROF_FAULT_OVERFLOW */
    uint16_t blind;    /* 1: a sample that is only marked late may have waited for a rival too */
    uint16_t left_out; /* 1: a core that has no control block has called the runtime */
    uint32_t dumps;    /* begun since boot, so that a reader can tell one boot from the next */

    /* What a host watches. */
    uint32_t state;
    uint32_t generation; /* counts the firmware's own resets of the profile */
    uint32_t rate_slot;  /* the one in use */
    uint32_t mode;
    uint32_t acknowledged;
    uint32_t owner; /* for hosts to tell each other apart; the runtime never looks at it */
    struct bareprof_request request;
    struct bareprof_positions ring;
    struct bareprof_totals totals;

    uint32_t table_count;
    struct bareprof_table tables[BAREPROF_TABLE_COUNT];
};

/* ---- Samples ---- */

/* A context says who was running: 0 is the main thread. A handler is its exception number on
 * Cortex-M, and its interrupt number plus one elsewhere. */
#define BAREPROF_CONTEXT_OTHER_HANDLER 958u /* one whose number is this high, or higher */
#define BAREPROF_CONTEXT_RIVAL 959u      /* the timer waited for a handler that it cannot preempt */
#define BAREPROF_CONTEXT_FIRST_TASK 960u /* plus the index in the task table */
#define BAREPROF_CONTEXT_OTHER_TASK 1023u /* the task table was full */

/* A tag is a context and a rate slot. */
#define BAREPROF_CONTEXT_BITS 10u
#define BAREPROF_TAG_BITS 12u
#define BAREPROF_TAG_MASK ((1u << BAREPROF_TAG_BITS) - 1)

/* Code is 2-byte aligned, so bit 0 of a sampled PC is free to say that the timer was served late.
 */
#define BAREPROF_PC_MASKED 1u

/* The table of rivals has a bit for each context number: set for a handler that was seen enabled
 * at a priority that the timer cannot preempt. */

/* ---- The ring: a power of two of words ---- */

/* A record's last word is its tag, so a reader walks back from the head, and needs no whole record
 * at the other end. The tag's low bits are the kind, and the lowest two of those are the size. */
#define BAREPROF_KIND_BITS 6u
#define BAREPROF_KIND_OF(tag) ((tag) & ((1u << BAREPROF_KIND_BITS) - 1))
#define BAREPROF_SIZE_OF(tag) ((tag)&3u)
#define BAREPROF_SIZE_COUNTED 3u /* the other sizes are the number of words before the tag */
#define BAREPROF_COUNT_OF(tag) ((tag) >> BAREPROF_KIND_BITS & 0xffffu)

/* A reader skips a kind that it does not know. A word of 0 is never a tag. */
enum bareprof_kind {
    BAREPROF_KIND_SAMPLE = 1,  /* the PC. The sample's tag stands above the kind. */
    BAREPROF_KIND_SAMPLES = 2, /* the same, after a number of events */
    BAREPROF_KIND_STACK = 3,   /* the words that bareprof_stacks_format.h gives a stack */
};

/* ---- The histogram ---- */

/* The histogram is an array of these. The same PC and tag may stand in several. */
struct bareprof_entry {
    uint32_t key;
    uint32_t tally; /* from the low end: the tag, BAREPROF_ENTRY_MERGED, the count; 0: free */
};

/* The tag is folded into the PC, so that a search reads one word. This also turns a key back. */
#define BAREPROF_KEY(pc, tally) ((pc) ^ (tally) << (32 - BAREPROF_TAG_BITS))

/* The entry may hold samples of other PCs as well. */
#define BAREPROF_ENTRY_MERGED (1u << BAREPROF_TAG_BITS)
#define BAREPROF_COUNT_SHIFT (BAREPROF_TAG_BITS + 1)

/* Entries stand in sets. A full histogram merges within aligned lines of code where it can, and
 * else into the last entry of a set. */
#define BAREPROF_WAYS 8u
#define BAREPROF_LINE_SHIFT 6u

/* A line's entry takes in other PCs until it has the samples of this much of the table. Less
 * starves cold code of entries, and more lets small hot functions take each other's time. */
#define BAREPROF_HEAVY_BYTES 112u

/* The lower half of a count's range is exact. The upper half is 16 octaves of a floating-point
 * number that is rounded at random, which lasts 200 days at 1 kHz:
 * (BAREPROF_COUNT_OCTAVE + its place in the octave) << BAREPROF_COUNT_SCALE(its octave). */
#define BAREPROF_COUNT_EXACT (1u << (31 - BAREPROF_COUNT_SHIFT))
#define BAREPROF_COUNT_OCTAVES 16u
#define BAREPROF_COUNT_OCTAVE (BAREPROF_COUNT_EXACT / BAREPROF_COUNT_OCTAVES)
#define BAREPROF_COUNT_SCALE(octave) ((octave)-BAREPROF_COUNT_OCTAVES + 4u)

/* ---- Calls ---- */

/* The callee is `sum - caller`: the address that the hook returns to. The same arc may stand in
 * two slots. Slots are never moved or freed, and counts only grow. */
struct bareprof_arc {
    uint32_t sum;
    uint32_t caller; /* the callee's return address */
    uint32_t count;
    uint16_t count_high;
    uint16_t link; /* the index of the next slot of its chain, or one of these: */
};
#define BAREPROF_LINK_FREE 0u
#define BAREPROF_LINK_LAST 1u

#define BAREPROF_SKETCH_WORDS 8u

/* The arc table is this header, then a power of two of slots. Chains start in the lower half, and
 * go on in the upper half, whose slots are handed out in order. */
struct bareprof_arcs_header {
    uint32_t sketch[BAREPROF_SKETCH_WORDS]; /* in each eighth of the hashes, the highest lost one */
    uint32_t lost;                          /* calls that found no slot */
    uint16_t lost_high;
    uint16_t unprivileged; /* 1: a sample found code whose calls are not counted */
    uint32_t used;         /* slots */
    uint32_t multiplier;   /* of the hash; 0 turns every call away */
};

/* ---- Tasks ---- */

#define BAREPROF_NAME_BYTES 20u

/* Slots are filled in order and never reused, so a name outlives its task. */
struct bareprof_task {
    uint32_t handle;                /* 0: a free slot */
    char name[BAREPROF_NAME_BYTES]; /* NUL-padded */
};

/* ---- Timing ---- */

/* The timing table is this header, a power of two of slots, and bareprof_timing_format.h's notes.
 * Times are in ticks of the counter, without the hooks' cost, which can leave a small one below
 * zero. */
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
#define BAREPROF_HANDLERS_REGION "<interrupts>" /* format 1 ran handlers inside it */

/* From BAREPROF_EXTREME_EXACT up, an extreme counts in coarser units. */
#define BAREPROF_EXTREME_EXACT 0x40000000
#define BAREPROF_EXTREME_SHIFT 16

/* ---- What the runtime writes out: a series of packets ---- */

/* A packet is words: a head (kind in the low half, the number of payload words in the high half),
 * the payload, and BAREPROF_CHECKSUM of all before it, from BAREPROF_MAGIC. A reader skips a kind
 * of this family that it does not know. */
enum bareprof_packet {
    /* A dump is these three. */
    BAREPROF_PACKET_BEGIN = 0xb001, /* BAREPROF_MAGIC, version, the control block's address */
    BAREPROF_PACKET_MEMORY,         /* an address and the words there; what is left out is zero */
    BAREPROF_PACKET_END, /* the number of MEMORY packets, the reason, a bit for each table sent */

    /* Words of the ring, between dumps: the generation, the position of the first, and the words.
     */
    BAREPROF_PACKET_RING = 0xb008,
    BAREPROF_PACKET_RING_END, /* the same, and the last word ends a record */
};
#define BAREPROF_PACKET_FAMILY 0xb0u    /* the high byte of every kind */
#define BAREPROF_PACKET_UNCHECKED 0x80u /* in a kind: no checksum follows. For emulators alone. */
#define BAREPROF_PACKET_CORE_SHIFT 4u   /* three bits of a kind say whose profile it carries */
#define BAREPROF_PACKET_CORE_BITS ((BAREPROF_MOST_CORES - 1) << BAREPROF_PACKET_CORE_SHIFT)
#define BAREPROF_PACKET_MAX_WORDS 0xffffu

/* Why a dump was written. */
enum bareprof_reason {
    BAREPROF_DUMPED,     /* the firmware asked for it, or the run has ended */
    BAREPROF_FLUSHED,    /* part of bareprof_flush: a sample table in it is zeroed afterwards */
    BAREPROF_CHECKPOINT, /* in case the run ends with no dump; a reset of the profile voids it */
};

/* As text, a packet is one line: this prefix, its bytes in base64, and the suffix. */
#define BAREPROF_LINE_PREFIX "#bp:"
#define BAREPROF_LINE_SUFFIX '#'

/* The constant `bareprof_launch`, in builds with semihosting. Before it starts an emulator, the
 * host may patch all of it. */
struct bareprof_launch {
    uint32_t flags;
    uint32_t rate_hz;     /* 0: as built */
    uint32_t duration_ms; /* dump and exit after this much profiled time; 0: never */
    char path[244];       /* the host file that takes the packets */
};
#define BAREPROF_LAUNCH_HOSTED 1u /* semihosting is served, and free: a fault dumps and exits */
#define BAREPROF_LAUNCH_RING 2u   /* samples go through the ring */
#define BAREPROF_LAUNCH_WINDOWS                                                                    \
    4u /* each reset of the profile but the first is preceded by a dump */

/* One step of the checksum. Each step is a bijection, so no change to a single word is missed. A
 * macro, so that no build can instrument it. */
#define BAREPROF_CHECKSUM(sum, word) ((((sum) << 13 | (sum) >> 19) ^ (word)) * 0x9e3779b1u)

#endif
