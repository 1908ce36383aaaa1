/* What one instruction does to the flow of control. */
#ifndef PLUGIN_DECODE_H
#define PLUGIN_DECODE_H

#include <stddef.h>
#include <stdint.h>

enum instruction_set {
    SET_THUMB,
    SET_ARM,
    SET_RV32,
    SET_RV64
};

/* Any of these may be conditional, and go on to the next instruction. */
enum transfer_kind {
    TRANSFER_NONE,
    TRANSFER_JUMP,
    TRANSFER_CALL,
    TRANSFER_INDIRECT_CALL,
    TRANSFER_INDIRECT_JUMP, /* a switch or a tail call, or a return through another register */
    TRANSFER_RETURN,
    TRANSFER_EXCEPTION_RETURN, /* Cortex-M has none: its handlers end in a plain return */
};

struct transfer {
    enum transfer_kind kind;
    uint64_t target; /* of a direct jump or call */
};

/* QEMU 7.2's own figure is too large where it has looked ahead at the end of a page. */
size_t instruction_size(enum instruction_set set, const uint8_t *bytes);

struct transfer decode(enum instruction_set set, uint64_t pc, const uint8_t *bytes);

#endif
