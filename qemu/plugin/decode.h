/* What the plugin needs to know of one instruction. */
#ifndef PLUGIN_DECODE_H
#define PLUGIN_DECODE_H

#include "image/arch/effect.h"
#include "program.h"

enum branch {
    BRANCH_NONE,
    BRANCH_JUMP,
    BRANCH_CALL,

    /* Where these lead is known only once the next block runs. */
    BRANCH_TABLE, /* a switch, which stays in its function */
    BRANCH_INDIRECT_CALL,
    BRANCH_INDIRECT_JUMP, /* a switch or a tail call, or a return through another register */
    BRANCH_RETURN,
    BRANCH_LEAVE_TRAP, /* Cortex-M has none: its handlers end in a plain return */
};

/* A context is followed by one callee-saved register, which every scheduler and setjmp must keep.
 */
enum marker_move {
    MARKER_UNMOVED,
    MARKER_SAVED,
    MARKER_RESTORED,
};

struct decoded {
    uint64_t target; /* of a direct jump or call */
    enum branch branch;
    enum marker_move marker;
    uint8_t marker_offset; /* from the lowest address that the instruction touches */
    uint8_t size;
    bool conditional;
    bool harmless;   /* it touches no memory and cannot fault */
    bool sets_stack; /* these two: the stack pointer, as no compiler's frame does */
    bool saves_stack;
    bool sets_process_stack;
};

/* `bits` are the four bytes at `address`. Its neighbours are read from `function`. */
struct decoded decode(const struct function *function, uint64_t address, uint32_t bits);

struct effect decode_effect(enum plan_instruction_set set, uint64_t address, uint32_t bits);

/* Reads no further than the instruction, which may be the last in its memory. */
uint32_t decode_bits(uint64_t address, const uint8_t *bytes);

static inline bool thumb_is_wide(uint32_t bits)
{
    return (bits & 0xffff) >= 0xe800;
}

static inline bool thumb_is_if_then(uint32_t bits)
{
    return (bits & 0xff00) == 0xbf00 && (bits & 0xf) != 0;
}

#endif
