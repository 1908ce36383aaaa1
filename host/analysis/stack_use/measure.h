/* What the steps that fill a profile's `stack_uses` share. */
#ifndef ANALYSIS_STACK_USE_MEASURE_H
#define ANALYSIS_STACK_USE_MEASURE_H

#include "analysis/builder.h"
#include "analysis/stack_use/stack_use.h"
#include "image/frame_sizes.h"

/* A stack or a handler. The first are the capture's contexts, in its order. */
struct owner {
    struct stack_use use;
    uint32_t kind; /* enum capture_context_kind */
    uint32_t core;
    VECTOR(uint64_t) entries; /* where its code begins */
    bool floats;  /* it uses the floating-point unit: as seen, and then as its code can */
    bool nests;   /* it was seen to interrupt itself */
    bool inexact; /* some stack of it was cut, or had a frame of varying size */
};

struct measure {
    struct builder *builder;
    struct frame_sizes *sizes;
    VECTOR(struct owner) owners;
    uint32_t interrupt_stack; /* the owner for handlers that change stacks */
    bool cortex_m;
    bool handlers_apart;

    /* Cortex-M: tasks have the process stack, and handlers share the main thread's. */
    bool process_stacks;
};

bool stack_uses_build(struct builder *builder, struct error *error);

void measure_deepest(struct measure *measure);
void measure_worst(struct measure *measure);

const char *measure_name_at(const struct measure *measure, uint64_t address);
void stack_path_add(struct stack_path *path, struct stack_step step);

/* Threads that switch by a call, and not in a handler, pass their floating-point state on. */
void measure_share_floats(struct measure *measure);

/* What a Cortex-M pushes on a stack of this depth, with the word that may align it. */
struct stack_step stack_exception_frame(uint64_t depth, bool floats);

/* What the handler stores on the stack of a task below that; perhaps nothing. */
struct stack_step measure_context_save(const struct measure *measure, const struct owner *handler,
                                       bool floats);

#endif
