/* The unwinder, for the timer interrupt and for the host. Every step adds a caller, and reads only
 * memory that is known to be readable, so no stack can make it loop or fault.
 *
 * The includer defines BAREPROF_INLINE, BAREPROF_POINTERS_IN_USE, BAREPROF_HAS_EXCEPTION_FRAMES and
 * the three functions that are declared first. */
#ifndef BAREPROF_UNWINDER_H
#define BAREPROF_UNWINDER_H

#include "rules.h"
#include "walk.h"

/* `count` words of the target's memory. A single word is used at once. Several must last until
 * several are next asked for. */
BAREPROF_INLINE const uint32_t *bareprof_view(struct bareprof_walk *walk, uint32_t address,
                                              uint32_t count);

/* How many of the `most` bytes at `address` the memory protection is sure to let through. It may
 * stop early, at the edge of a region or a page, but gives 0 only if the first is forbidden. */
BAREPROF_INLINE uint32_t bareprof_readable_bytes(const struct bareprof_walk *walk, uint32_t address,
                                                 uint32_t most);

/* bareprof_find_rule for a return address. The same few come up again and again. */
BAREPROF_INLINE const struct bareprof_unwind_rule *
bareprof_return_rule(const struct bareprof_walk *walk, uint32_t key);

/* ---- Bounds ---- */

/* Nothing is read further than this below the top of a frame. */
#define BAREPROF_DEEPEST_READ (4u * BAREPROF_SLOT_LOST)

/* Moves `walk->readable` up to at least `bytes` above the stack pointer, if that can be done. */
__attribute__((noinline)) BAREPROF_UNTRACED static bool bareprof_extend(struct bareprof_walk *walk,
                                                                        uint32_t bytes)
{
    if (bytes > walk->ram_end - walk->sp) {
        return false;
    }
    if (walk->sp + bytes - walk->readable > BAREPROF_DEEPEST_READ) {
        walk->readable = walk->sp + bytes - BAREPROF_DEEPEST_READ;
    }
    while (bytes > walk->readable - walk->sp) {
        uint32_t more =
            bareprof_readable_bytes(walk, walk->readable, walk->ram_end - walk->readable);
        if (more == 0) {
            return false;
        }
        walk->readable += more;
    }
    return true;
}

/* Whether a frame of this size at the stack pointer can be read. */
BAREPROF_INLINE bool bareprof_fits(struct bareprof_walk *walk, uint32_t bytes)
{
    return bytes <= walk->readable - walk->sp || bareprof_extend(walk, bytes);
}

/* Sets the end of the known RAM around `sp`, or `otherwise`. Most often it is that of the last
 * walk. */
BAREPROF_INLINE void bareprof_find_ram(struct bareprof_walk *walk, uint32_t sp, uint32_t otherwise)
{
    if (sp - walk->ram_start >= walk->ram_end - walk->ram_start) {
        const struct bareprof_unwind_ram *ram = bareprof_ram_around(walk->table, sp);
        walk->ram_start = ram != NULL ? ram->start : sp;
        walk->ram_end = ram != NULL ? ram->start + ram->size : otherwise;
    }
}

/* Call this once `table` and `sp` are set. Outside the RAM that the ELF tells of, a stack pointer
 * that is in use vouches only for its own 4 KiB. */
BAREPROF_INLINE void bareprof_bound_walk(struct bareprof_walk *walk)
{
    uint32_t sp = walk->sp & ~3U;
    bareprof_find_ram(walk, sp, (sp | 0xfffU) + 1U);
    walk->sp = sp;
    walk->readable = sp + bareprof_readable_bytes(walk, sp, walk->ram_end - sp);
}

/* ---- Calls ---- */

BAREPROF_INLINE void bareprof_restore_pointers(struct bareprof_walk *walk,
                                               const struct bareprof_unwind_rule *rule,
                                               uint32_t top)
{
    for (uint32_t i = 0; i < BAREPROF_POINTERS_IN_USE; i++) {
        uint32_t slot = rule->saved[i];
        if (slot != BAREPROF_SLOT_UNCHANGED) {
            walk->pointers[i] =
                slot == BAREPROF_SLOT_LOST ? 0 : *bareprof_view(walk, top - 4U * slot, 1);
        }
    }
}

BAREPROF_INLINE bool bareprof_is_plain(const struct bareprof_unwind_rule *rule)
{
    return (rule->flags & BAREPROF_RULE_NOT_PLAIN) == 0;
}

/* Takes frames, starting with the plain one of `rule`, for as long as they are plain and fit, which
 * nearly all do. Returns the rule of the first that it left. A function of its own, so that its
 * loop gets every register. */
__attribute__((noinline)) BAREPROF_UNTRACED static const struct bareprof_unwind_rule *
bareprof_take_plain_frames(struct bareprof_walk *walk, const struct bareprof_unwind_rule *rule)
{
    const uint32_t *end = walk->end;
    uint32_t *next = walk->next;
    uint32_t link = walk->link;
    uint32_t sp = walk->sp;
    uint32_t room = (walk->readable - sp) / 4U;
    do {
        if (rule->words > room || next == end) {
            break;
        }
        room -= rule->words;
        sp += 4U * rule->words;
        bareprof_restore_pointers(walk, rule, sp);
        link = *bareprof_view(walk, sp - 4U * rule->link, 1);
        *next++ = link | BAREPROF_CALLER_RETURNS;
        walk->callee = rule;
        rule = bareprof_return_rule(walk, link | BAREPROF_CALLER_RETURNS);
    } while (bareprof_is_plain(rule));
    walk->next = next;
    walk->link = link;
    walk->sp = sp;
    return rule;
}

/* The size of a frame that only a frame pointer tells. False if that makes no sense. */
BAREPROF_INLINE bool bareprof_measure_frame(const struct bareprof_walk *walk,
                                            const struct bareprof_unwind_rule *rule,
                                            uint32_t *bytes)
{
    uint32_t pointer = walk->pointers[(rule->flags & BAREPROF_RULE_SECOND_POINTER) != 0];
    *bytes = pointer - walk->sp + 4U * rule->words;
    bool sane = pointer >= walk->sp && pointer % 4U == 0 && *bytes >= 4U * rule->link;
    for (uint32_t i = 0; i < BAREPROF_POINTERS_IN_USE; i++) {
        sane = sane && (rule->saved[i] == BAREPROF_SLOT_LOST || *bytes >= 4U * rule->saved[i]);
    }
    return sane;
}

/* Takes a frame of any kind, and returns the caller's rule. NULL if the frame would pass the end of
 * the stack or of the buffer. */
BAREPROF_INLINE const struct bareprof_unwind_rule *
bareprof_take_frame(struct bareprof_walk *walk, const struct bareprof_unwind_rule *rule)
{
    uint32_t flags = rule->flags;
    uint32_t bytes = 4U * rule->words;
    if ((flags & BAREPROF_RULE_FROM_POINTER && !bareprof_measure_frame(walk, rule, &bytes)) ||
        !bareprof_fits(walk, bytes) || walk->next == walk->end) {
        return NULL;
    }
    uint32_t top = walk->sp + bytes;
    uint32_t link;
    if (flags & BAREPROF_RULE_ONE_CALLER) {
        link = rule->link | (uint32_t)rule->saved[0] << 8 | (uint32_t)rule->saved[1] << 16 |
               (uint32_t)rule->hooked << 24;
        walk->pointers[0] = walk->pointers[1] = 0;
    } else {
        bareprof_restore_pointers(walk, rule, top);
        link = flags & BAREPROF_RULE_IN_REGISTER ? walk->links[rule->link]
                                                 : *bareprof_view(walk, top - 4U * rule->link, 1);
    }
    if (flags & BAREPROF_RULE_HOOK) {
        /* A leaf function leaves its own return address with the hook, which puts it back in lr. */
        walk->link_store[BAREPROF_LINK_REGISTERS - 1] =
            rule->hooked >= BAREPROF_HOOKED_REGISTER
                ? walk->links[rule->hooked - BAREPROF_HOOKED_REGISTER]
                : *bareprof_view(walk, top - 4U * rule->hooked, 1);
        walk->links = walk->link_store;
        walk->first = walk->next;
    }
    walk->sp = top;
    walk->link = link;
    walk->callee = rule;
    *walk->next++ = link | BAREPROF_CALLER_RETURNS;
    if (flags & BAREPROF_RULE_RESUMES) {
        walk->first = walk->next;
        return bareprof_find_rule(walk->table, link & ~BAREPROF_CALLER_RETURNS);
    }
    return bareprof_return_rule(walk, link | BAREPROF_CALLER_RETURNS);
}

/* Whether the last return address, which has this rule, is one that no call left there. */
BAREPROF_INLINE bool bareprof_is_stray(const struct bareprof_walk *walk, uint32_t flags)
{
    /* A new fibre finds in its link register the address at which the switch will come back. */
    bool left_by_switch =
        flags & BAREPROF_RULE_AFTER_SWITCH && walk->callee->flags & BAREPROF_RULE_UNCALLED;
    bool registers_are_gone = flags & BAREPROF_RULE_IN_REGISTER &&
                              walk->next > walk->first + ((flags & BAREPROF_RULE_SURVIVES) != 0);
    return flags & BAREPROF_RULE_STRAY || left_by_switch || registers_are_gone;
}

/* Whether the outermost frame is a task's first, given that its return address is stray. */
BAREPROF_INLINE bool bareprof_starts_task(const struct bareprof_walk *walk, uint32_t flags)
{
    const uint32_t function_start = BAREPROF_RULE_STRAY | BAREPROF_RULE_FIRST;
    bool planted = walk->link <= 1U || walk->link >= UINT32_MAX - 1U ||
                   (flags & function_start) == function_start || flags & BAREPROF_RULE_AFTER_SWITCH;
    return walk->callee->flags & (planted ? BAREPROF_RULE_MAY_START : BAREPROF_RULE_ENDLESS);
}

/* ---- Cortex-M exceptions ---- */

#define BAREPROF_RETURN_SECURE_HANDLER 0x01u
#define BAREPROF_RETURN_PROCESS_STACK 0x04u
#define BAREPROF_RETURN_THREAD 0x08u
#define BAREPROF_RETURN_NO_FLOATS 0x10u
#define BAREPROF_RETURN_NO_CALLEE_SAVES 0x20u
#define BAREPROF_RETURN_SECURE_STACK 0x40u

BAREPROF_INLINE bool bareprof_is_exception_return(uint32_t link)
{
    return (link & 0xffffff82U) == 0xffffff80U;
}

/* Steps from a handler's entry, with its EXC_RETURN in `walk->link` and its exception frame at
 * `walk->sp`, to the instruction that it interrupted. */
BAREPROF_INLINE bool bareprof_pop_exception(struct bareprof_walk *walk)
{
    uint32_t exc_return = walk->link;
    bool same_security_state = ((exc_return / BAREPROF_RETURN_SECURE_STACK ^ exc_return) &
                                BAREPROF_RETURN_SECURE_HANDLER) == 0;
    uint32_t skipped = exc_return & BAREPROF_RETURN_NO_CALLEE_SAVES ? 0U : 40U;
    uint32_t bytes = skipped + (exc_return & BAREPROF_RETURN_NO_FLOATS ? 32U : 104U);
    if (!same_security_state || !bareprof_fits(walk, bytes)) {
        return false;
    }
    const uint32_t *frame = bareprof_view(walk, walk->sp + skipped, 8);
    bytes += frame[7] >> 7 & 4U; /* xPSR says whether a word aligned the frame */
    if (!bareprof_fits(walk, bytes)) {
        return false;
    }
    walk->links = frame;
    walk->pc = frame[6] & ~1U;
    walk->sp += bytes;
    walk->in_handler = !(exc_return & BAREPROF_RETURN_THREAD);
    return true;
}

/* The process stack pointer may be stale, so it must lie in the RAM that the ELF tells of. */
BAREPROF_INLINE void bareprof_change_to_process_stack(struct bareprof_walk *walk)
{
    walk->readable = walk->sp = walk->process_sp & ~3U;
    bareprof_find_ram(walk, walk->sp, walk->sp);
}

/* ---- The walk ---- */

enum bareprof_ending {
    BAREPROF_ENDS_WHOLE,
    BAREPROF_ENDS_CUT,
    BAREPROF_ENDS_IN_EXCEPTION, /* `link` is an EXC_RETURN */
};

/* Adds the callers of the instruction at `walk->pc`, as far as the handler or task that runs it. */
BAREPROF_INLINE enum bareprof_ending bareprof_follow_calls(struct bareprof_walk *walk)
{
    const struct bareprof_unwind_rule *rule = bareprof_find_rule(walk->table, walk->pc);
    if (rule->flags & (BAREPROF_RULE_STRAY | BAREPROF_RULE_AFTER_SWITCH)) {
        return BAREPROF_ENDS_CUT;
    }
    walk->first = walk->next;
    for (;;) {
        if (bareprof_is_plain(rule)) {
            rule = bareprof_take_plain_frames(walk, rule);
        }
        if (bareprof_is_stray(walk, rule->flags)) {
            break;
        }
        if (rule->flags & BAREPROF_RULE_ROOT) {
            return BAREPROF_ENDS_WHOLE;
        }
        rule = rule->flags & BAREPROF_RULE_UNKNOWN ? NULL : bareprof_take_frame(walk, rule);
        if (rule == NULL) {
            return BAREPROF_ENDS_CUT;
        }
    }
    walk->next--;
    if (BAREPROF_HAS_EXCEPTION_FRAMES && walk->in_handler &&
        bareprof_is_exception_return(walk->link)) {
        return BAREPROF_ENDS_IN_EXCEPTION;
    }
    return bareprof_starts_task(walk, rule->flags) ? BAREPROF_ENDS_WHOLE : BAREPROF_ENDS_CUT;
}

/* Writes callers from `walk->next` on, and returns whether the stack is whole. The buffer needs a
 * word more than the deepest stack to be taken. */
BAREPROF_INLINE bool bareprof_unwind(struct bareprof_walk *walk)
{
    for (;;) {
        enum bareprof_ending ending = bareprof_follow_calls(walk);
        if (ending != BAREPROF_ENDS_IN_EXCEPTION) {
            return ending == BAREPROF_ENDS_WHOLE;
        }
        if (walk->link & BAREPROF_RETURN_PROCESS_STACK) {
            bareprof_change_to_process_stack(walk);
        }
        if (!bareprof_pop_exception(walk)) {
            return false;
        }
        *walk->next++ = walk->pc;
    }
}

#endif
