/* How much stack a program's code takes, from the same analysis as its unwind table. */
#ifndef IMAGE_FRAME_SIZES_H
#define IMAGE_FRAME_SIZES_H

#include "base/vector.h"
#include "image/image.h"

struct frame_sizes;

/* Fails as unwind_table_build does. The image must outlive the result. */
struct frame_sizes *frame_sizes_create(const struct image *image, struct error *error);
void frame_sizes_destroy(struct frame_sizes *sizes);

struct frame_size {
    uint32_t bytes;
    bool varies;    /* `bytes` is only the least that it can be */
    bool new_stack; /* the function has left the stack that it was called on */
};

/* Of the running function, before the instruction at `pc`. */
struct frame_size frame_size_at(const struct frame_sizes *sizes, uint64_t pc);

/* Of a caller, while the call that ends at `back` is under way. A tail call leaves nothing. */
struct frame_size frame_size_in_call(const struct frame_sizes *sizes, uint64_t back);

/* The most that the function at `address` has on the stack that it was called on. */
uint32_t frame_size_of_function(const struct frame_sizes *sizes, uint64_t address);

/* Visits, by address, each instruction at which frame_size_at changes its `bytes`. */
void frame_sizes_each_change(const struct frame_sizes *sizes,
                             void (*visit)(void *context, uint64_t address, uint32_t bytes),
                             void *context);

/* ---- The worst case, over every path of calls ---- */

enum frame_obstacle_kind {
    FRAME_RECURSION,
    FRAME_VARIES, /* by alloca or an array of variable length, or the code was not understood */
    FRAME_POINTER_CALL,
    FRAME_MISSING_CODE, /* it calls code that the file does not hold */
    FRAME_OBSTACLE_KINDS
};

/* Why there is no bound. */
struct frame_obstacle {
    uint64_t address; /* in the function that has it */
    enum frame_obstacle_kind kind;
};

struct frame_step {
    uint64_t address; /* in the function */
    uint32_t bytes;
};

/* With obstacles, `path` holds for the calls that are known, each taken once. */
struct frame_bound {
    VECTOR(struct frame_step) path; /* outermost first */
    VECTOR(struct frame_obstacle) obstacles;
    bool unmasks; /* some of the code may let interrupts in */
    bool floats;  /* or use the floating-point unit */
};

/* Over all of the entry points. */
void frame_bound_find(const struct frame_sizes *sizes, const uint64_t *entries, size_t count,
                      struct frame_bound *bound);
void frame_bound_free(struct frame_bound *bound);

/* ---- Cortex-M ---- */

/* What a handler does with the stack of the task that it interrupts. */
struct context_save {
    bool reads_process_stack;
    uint32_t bytes; /* that it stores below the exception frame */
    uint32_t bytes_with_floats;
};

struct context_save frame_context_save(const struct frame_sizes *sizes, uint64_t handler);

/* Whether the function that holds the address sets the main stack pointer afresh. */
bool frame_resets_main_stack(const struct frame_sizes *sizes, uint64_t address);

/* Whether the instruction gives its context floating-point state, and so larger exception frames.
 */
bool frame_uses_floats_at(const struct frame_sizes *sizes, uint64_t pc);

#endif
