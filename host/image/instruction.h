/* Recognises the few instructions that a profile depends on, in ARM, Thumb and RISC-V code. Of x86
 * and AArch64 code it knows only direct calls. */
#ifndef IMAGE_INSTRUCTION_H
#define IMAGE_INSTRUCTION_H

#include "base/vector.h"
#include "image/image.h"

enum instruction_kind {
    INSTRUCTION_OTHER,
    INSTRUCTION_DATA,
    INSTRUCTION_CALL,          /* to `target` */
    INSTRUCTION_JUMP,          /* to `target`; conditional ones too */
    INSTRUCTION_INDIRECT_CALL, /* through `reg` */
    INSTRUCTION_INDIRECT_JUMP,
    INSTRUCTION_RETURN,
    INSTRUCTION_INTERRUPT_RETURN,
    INSTRUCTION_SLEEP,
    INSTRUCTION_BARRIER,      /* or a no-op */
    INSTRUCTION_MASK,         /* holds every interrupt off */
    INSTRUCTION_UNMASK,       /* may let every interrupt in */
    INSTRUCTION_SET_PRIORITY, /* changes which interrupts are held off, as BASEPRI and mie do */
    INSTRUCTION_PUSH_LINK,    /* pushes the return address and nothing else */
    INSTRUCTION_SET,          /* copies or loads `reg`, or builds a constant in it */
};

/* `reg` for the first two arguments and the return address, on any machine. */
enum {
    REGISTER_ARGUMENT_0 = 0x80,
    REGISTER_ARGUMENT_1,
    REGISTER_LINK
};

struct instruction {
    uint64_t address;
    uint64_t target;
    uint8_t size;
    uint8_t kind;
    uint8_t reg;
    uint8_t source; /* where a Thumb move copies from; else 0 */
    bool thumb;
    bool conditional; /* it may have no effect; image_call_before sees no IT block */
};

struct instructions {
    VECTOR(struct instruction) list;
};

/* Replaces the list with the first `limit` instructions of one of image_functions(). */
void image_decode(const struct image *image, uint32_t function, size_t limit,
                  struct instructions *out);

/* Fills in as many bytes as the instruction has with code that does nothing. */
void image_no_operation(const struct image *image, const struct instruction *instruction,
                        uint8_t *bytes);

/* Whether the address can be a return address. If so, fills in the call that ends there. */
bool image_call_before(const struct image *image, uint64_t address, struct instruction *call);

#endif
