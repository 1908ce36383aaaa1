/* What is known of the registers and the stack at an instruction, and how instructions change it.
 */
#ifndef IMAGE_UNWIND_FRAME_H
#define IMAGE_UNWIND_FRAME_H

#include "image/unwind/code.h"

/* What the caller must get back: its return address, then its frame pointers. */
enum {
    KEPT_RETURN,
    KEPT_HOOKED_RETURN, /* the caller's own, which it pushes for Arm's -pg hook */
    KEPT_FIRST_POINTER,
    KEPT_COUNT = KEPT_FIRST_POINTER + BAREPROF_FRAME_POINTERS
};

enum value_kind {
    VALUE_UNKNOWN,
    VALUE_CONSTANT,
    VALUE_STACK, /* `number` bytes above the top of the frame */
    VALUE_KEPT,  /* `number` says which */
};

struct value {
    enum value_kind kind;
    int32_t number;
};

struct frame {
    struct value registers[REGISTER_COUNT];
    int32_t slots[KEPT_COUNT]; /* where each was saved, as a stack value; 0 if it was not */
    bool settled[KEPT_COUNT];  /* a jump or call has come since */
    bool new_stack;            /* the stack pointer was set afresh, as start-up code does */
};

/* The frame as a function starts, with its return address in `link`. */
struct frame frame_at_entry(const struct convention *convention, unsigned link);

/* Carries out an instruction. Returns whether it jumps; then registers[REGISTER_PC] says where. */
bool frame_execute(struct frame *frame, const struct code *code, const struct effect *instruction);

/* What a call does. The -pg hook of Arm also pops the word that was pushed for it. */
void frame_after_call(struct frame *frame, const struct convention *convention, bool is_hook);

/* Keeps what holds in both. Returns whether `frame` changed. */
bool frame_join(struct frame *frame, const struct frame *other);

static inline bool value_equals(struct value a, struct value b)
{
    return a.kind == b.kind && a.number == b.number;
}

static inline bool value_is_kept(struct value value, unsigned which)
{
    return value_equals(value, (struct value){VALUE_KEPT, (int32_t)which});
}

/* Every way to unwind a frame. Neighbouring instructions that have a way in common share a row. */
struct ways {
    uint16_t flags; /* BAREPROF_RULE_*, but for IN_REGISTER, HOOK and FIRST */
    uint16_t words;
    uint8_t registers[KEPT_COUNT]; /* a bit for each link register; for a pointer, 1 if unchanged */
    uint8_t slots[KEPT_COUNT];     /* 0: none */
    uint32_t caller;               /* with BAREPROF_RULE_ONE_CALLER */
};

/* The flags of a rule that measures from this frame pointer. */
static inline uint16_t frame_pointer_flags(unsigned pointer)
{
    return BAREPROF_RULE_FROM_POINTER | (pointer != 0 ? BAREPROF_RULE_SECOND_POINTER : 0);
}

/* Whether a rule can say how far the value is from the top of the frame. */
bool frame_is_measured_by(struct value value);

/* BAREPROF_RULE_UNKNOWN if there are none. */
struct ways frame_ways(const struct frame *frame, const struct convention *convention);

/* Leaves in `ways` only those that `other` has too. Returns false, and changes nothing, if that
 * would lose something that either can find. */
bool ways_narrow(struct ways *ways, const struct ways *other);

#endif
