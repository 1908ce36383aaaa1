/* What the target itself counts of handlers, regions and tasks, so that counts and maxima cover the
 * whole run whatever becomes of the events. Everything here needs interrupts masked, and `masked`
 * is what bareprof_mask returned. */
#ifndef BAREPROF_TIMELINE_PASSES_H
#define BAREPROF_TIMELINE_PASSES_H

#include "stream.h"

/* The `state` of a slot in which no pass is under way. A region's other states say whose it is. */
#define BAREPROF_NO_PASS 0u

/* For a pass that is the longest so far, or over its budget. */
BAREPROF_UNTRACED void bareprof_note_pass(struct bareprof_passes *passes, uint32_t ticks);

BAREPROF_INLINE void bareprof_count_pass(struct bareprof_passes *passes, uint32_t end)
{
    uint32_t ticks = end - passes->start;
    passes->count++;
    if (BAREPROF_SELDOM(ticks > passes->notable)) {
        bareprof_note_pass(passes, ticks);
    }
}

/* Records an ENTER or a BEGIN whose slot is not at `home`. Never NULL: a pass that finds no slot
 * gets one outside the table. */
BAREPROF_UNTRACED struct bareprof_passes *bareprof_begin_pass(uint32_t kind, uint32_t key,
                                                              uint32_t home, uintptr_t masked);

/* Records a WAIT, a MARK or a VALUE, whose `detail` is the wait, 0 or the value. False if it is not
 * recording. */
BAREPROF_UNTRACED bool bareprof_label_slowly(uint32_t kind, uint32_t key, uint32_t name,
                                             uint32_t detail, uintptr_t masked);

/* Strings and objects are mostly aligned to a word. */
BAREPROF_INLINE uint32_t bareprof_timeline_home(uint32_t key)
{
    return key / 4 % BAREPROF_TIMELINE_SLOTS;
}

/* Gives a slot the budget that was set for this name, if any. It may be called unmasked. */
BAREPROF_UNTRACED void bareprof_apply_budget(struct bareprof_passes *passes, const char *name,
                                             uint32_t longest_name);

/* Works out the budgets in ticks, at this rate of the clock against the timer. */
BAREPROF_UNTRACED void bareprof_scale_budgets(const struct bareprof_rate *rate);

#endif
