/* The two tables of a build with stacks, as the runtime and the host share them. docs/stacks.md
 * explains both. */
#ifndef BAREPROF_STACKS_FORMAT_H
#define BAREPROF_STACKS_FORMAT_H

#include <stdint.h>

/* ---- The unwind table: the constant `bareprof_unwind_table`, filled in after the link ---- */

#define BAREPROF_UNWIND_MAGIC 0x32775562u /* "bUw2" */

/* Segments follow the header, then the ranges of RAM, then what the segments point to. */
struct bareprof_unwind_header {
    uint32_t magic; /* 0 until the table is filled in */
    uint32_t code_sum;
    uint16_t segment_count;
    uint16_t ram_count;
    uint32_t pmp_entries; /* RISC-V: how many the firmware configures. Reading others may trap. */
};

/* A stretch of code. The last three are byte offsets from the header. */
struct bareprof_unwind_segment {
    uint32_t start;
    uint32_t size;
    uint32_t pages; /* uint16_t: for each page from `start`, the number of rows up to its end */
    uint32_t rows;
    uint32_t rules;
};
#define BAREPROF_UNWIND_PAGE_BITS 8u

/* Memory that may be read upwards from any stack pointer inside it. */
struct bareprof_unwind_ram {
    uint32_t start;
    uint32_t size;
};

/* A rule holds from its row to the next. An instruction is looked up by its address, and a return
 * address by that plus one, so the two can differ. */
struct bareprof_unwind_row {
    uint8_t offset; /* in its page */
    uint8_t rule;
};

/* The top of a frame is the caller's stack pointer. A slot counts words down from there. */
#define BAREPROF_FRAME_POINTERS 2u /* r7 and Cortex-A's r11, or s0 */
struct bareprof_unwind_rule {
    uint16_t words; /* from the stack pointer, or a frame pointer, up to the top */
    uint16_t flags;
    uint8_t link;                           /* the slot of the return address */
    uint8_t saved[BAREPROF_FRAME_POINTERS]; /* the slots of the caller's frame pointers */
    uint8_t hooked; /* in the -pg hook: the same as `link`, for the return address of its caller */
};
#define BAREPROF_SLOT_UNCHANGED 0u
#define BAREPROF_SLOT_LOST 255u
#define BAREPROF_HOOKED_REGISTER 128u

/* Registers that can hold a return address: r0-r3, r12 and lr, or ra and t0. */
#define BAREPROF_LINK_REGISTERS 6u

/* A frame with none of these is plain: it has a fixed size, and its return address on the stack. */
#define BAREPROF_RULE_IN_REGISTER 0x01u  /* `link` is one of those registers instead */
#define BAREPROF_RULE_FROM_POINTER 0x02u /* `words` counts from a frame pointer */
#define BAREPROF_RULE_HOOK                                                                         \
    0x04u /* see `hooked`, to which a register adds BAREPROF_HOOKED_REGISTER */
#define BAREPROF_RULE_ONE_CALLER 0x08u /* the rule's last four bytes are the return address */
#define BAREPROF_RULE_UNKNOWN 0x10u
#define BAREPROF_RULE_ROOT 0x20u
#define BAREPROF_RULE_AFTER_SWITCH 0x40u /* the call that returns here changes stacks */
#define BAREPROF_RULE_STRAY 0x80u        /* no call returns here; only a search gives this */
#define BAREPROF_RULE_NOT_PLAIN 0xffu

#define BAREPROF_RULE_SURVIVES 0x100u /* the register outlives the call that returns here */
#define BAREPROF_RULE_RESUMES 0x200u  /* the caller is already as it will be after the return */
#define BAREPROF_RULE_SECOND_POINTER 0x400u
#define BAREPROF_RULE_MAY_START                                                                    \
    0x800u                             /* a task may start here, returning to 0, -1 or a function  \
                                        */
#define BAREPROF_RULE_ENDLESS 0x1000u  /* or with anything at all, since it never returns */
#define BAREPROF_RULE_UNCALLED 0x2000u /* no direct call leads to this function */
#define BAREPROF_RULE_FIRST 0x4000u    /* a function begins with this row */

/* ---- A stack, as words: the payload of BAREPROF_RECORD_STACK ---- */

/* Events, the PC, the callers from the innermost outwards, and the root. A caller is a return
 * address with bit 0 set, or the PC at which a handler broke in. The root is the tag. */
#define BAREPROF_STACK_EVENTS 0u
#define BAREPROF_STACK_PC 1u
#define BAREPROF_STACK_CALLERS 2u
#define BAREPROF_CALLER_RETURNS 1u
#define BAREPROF_ROOT_CUT 0x80000000u /* the outermost callers are missing */

/* ---- The stack table: this header, the buckets, then the cells ---- */

/* Cells are numbered from 1. */
#define BAREPROF_NO_CELL 0u
struct bareprof_tree_header {
    uint16_t touched; /* no later cell was ever used */
    uint16_t live;
    uint16_t first_free;
    uint16_t cursor; /* where the search for light samples goes on */
    uint16_t open;   /* the sample that a full table adds strangers to */
    uint16_t padding;
    uint32_t events; /* in all, modulo 2^32 */

    uint32_t light; /* what a light sample weighed at the last eviction */
};

/* A cell is a sample, a caller or a root. Its `count` is a sample's events, the number of cells
 * that have it as their parent, or 0 if it is free. */
struct bareprof_cell {
    uint32_t word;
    uint32_t count;
    uint32_t links; /* from bit 0: 12 bits of parent, 7 of spread, 13 of next in the bucket */
};
#define BAREPROF_CELL_PARENT(links) ((links)&0xfffu)
#define BAREPROF_SPREAD_SHIFT 12u
#define BAREPROF_SPREAD_MASK 0x7f000u
#define BAREPROF_NEXT_SHIFT 19u
#define BAREPROF_MAX_CELLS 0xfffu

/* The spread says how far a sample can be trusted. Callers and roots have 0. */
#define BAREPROF_SPREAD_EXACT 1u
#define BAREPROF_SPREAD_SAME_FUNCTION 2u /* it took in samples, but of no other function */
#define BAREPROF_SPREAD_FIRST_SIZE 4u    /* from here on: the events that it won from others */
#define BAREPROF_SPREAD_SIZE(spread) ((4u + (spread) % 4u) << ((spread) / 4u - 1u))

#define BAREPROF_TREE_MIN_BYTES 512u
#define BAREPROF_TREE_MAX_BYTES 65536u
#define BAREPROF_TREE_BUCKETS(bytes) ((bytes) / 64u * 2u)
#define BAREPROF_TREE_CELLS_OFFSET(bytes)                                                          \
    ((uint32_t)sizeof(struct bareprof_tree_header) + 2u * BAREPROF_TREE_BUCKETS(bytes))

#endif
