/* Call frames, worked out from a program's machine code: the table that the runtime unwinds with,
 * and the same unwinder for a halted target. Debug information is not needed. */
#ifndef IMAGE_UNWIND_H
#define IMAGE_UNWIND_H

#include "base/buffer.h"
#include "image/image.h"

#define UNWIND_TABLE_SYMBOL "bareprof_unwind_table"
#define UNWIND_MAX_CODE_BYTES (32U << 20)
#define UNWIND_MAX_FRAMES 256

/* Fills an empty buffer. */
bool unwind_table_build(const struct image *image, struct buffer *table, struct error *error);

/* Fails, saying what to do, if the firmware has room for a table that is empty or stale. */
bool unwind_table_check(const struct image *image, struct error *error);

struct unwind_registers {
    uint64_t pc;
    uint64_t r[32]; /* Arm's r0-r15, or RISC-V's x0-x31 */
    uint32_t psp;   /* Cortex-M */
};

struct unwind_frame {
    uint64_t address;
    bool interrupted; /* `address` is where a handler broke in, and no return address */
};

struct unwind_stack {
    uint32_t count;
    bool cut;
    struct unwind_frame frames[UNWIND_MAX_FRAMES]; /* the callers, innermost first */
};

struct unwinder;

/* The image is not needed afterwards. */
struct unwinder *unwinder_create(const struct image *image, struct error *error);
void unwinder_destroy(struct unwinder *unwinder);

/* Reads words of the stack, mostly at rising addresses. A read that fails cuts the stack. */
void unwinder_walk(const struct unwinder *unwinder, const struct unwind_registers *registers,
                   bool (*read)(void *context, uint64_t address, uint32_t *word), void *context,
                   struct unwind_stack *stack);

#endif
