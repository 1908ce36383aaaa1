/* Regions, marks and values, and the slots that name them. */
#include "../runtime.h"

#ifdef BAREPROF_TIMELINE

#include "../arch/hooks.h"
#include "passes.h"

/* A key that finds no slot among so many is spelled out in each of its events. */
#define PROBES 8u

/* For whoever finds no slot. */
static struct bareprof_passes BAREPROF_PER_CORE(bareprof_uncounted);

void bareprof_note_pass(struct bareprof_passes *passes, uint32_t ticks)
{
    passes->longest = ticks > passes->longest ? ticks : passes->longest;
    passes->notable = passes->longest;
    if (passes->budget != 0 && passes->longest > passes->budget) {
        passes->notable = passes->budget;
        if (ticks > passes->budget) {
            passes->over++;
            bareprof_stream_trigger(BAREPROF_NOTICE_OVER_BUDGET);
        }
    }
}

/* Whose pass it is: never BAREPROF_NO_PASS, and another for each handler in each task. */
BAREPROF_INLINE uint32_t bareprof_owner(void)
{
    return ~(bareprof_running_handler() << BAREPROF_SUBJECT_BITS | bareprof_stream.task);
}

/* The key's slot in which the caller has a pass under way. With `or_any`, else one of the key's
 * that is at rest, or else a free one. BAREPROF_SUBJECT_SPELLED if there is none. */
BAREPROF_UNTRACED static uint32_t bareprof_find_passes(uint32_t key, uint32_t home, bool or_any)
{
    uint32_t owner = bareprof_owner();
    uint32_t found = BAREPROF_SUBJECT_SPELLED;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        uint32_t index = (home + probe) % BAREPROF_TIMELINE_SLOTS;
        const struct bareprof_passes *passes = &bareprof_timeline.passes[index];
        if (passes->key == 0) {
            return or_any && found == BAREPROF_SUBJECT_SPELLED ? index : found;
        }
        if (passes->key == key && passes->state == owner) {
            return index;
        }
        if (passes->key == key && passes->state == BAREPROF_NO_PASS && or_any) {
            found = found == BAREPROF_SUBJECT_SPELLED ? index : found;
        }
    }
    return found;
}

/* Records an event about a subject that may have to be spelled out. The search for its slot was a
 * masked step of its own. False if the recording has stopped since. */
BAREPROF_UNTRACED static bool bareprof_emit_about(uint32_t kind, uint32_t index,
                                                  const struct bareprof_label *label,
                                                  uint32_t value, uintptr_t masked)
{
    bareprof_let_in(masked);
    if (index != BAREPROF_SUBJECT_SPELLED && kind != BAREPROF_KIND_VALUE) {
        return bareprof_emit(BAREPROF_EVENT(kind, index));
    }
    const uint32_t words[] = {label->key, label->name,
                              BAREPROF_EVENT(BAREPROF_KIND_SUBJECT, label->wait), value};
    uint32_t first = index == BAREPROF_SUBJECT_SPELLED ? 0 : 3;
    bareprof_let_in(masked);
    if (!bareprof_recording()) {
        return false;
    }
    bareprof_put_event(BAREPROF_EVENT(kind, index), words + first,
                       3 + BAREPROF_SIZE_OF(kind) - first);
    return true;
}

struct bareprof_passes *bareprof_begin_pass(uint32_t kind, uint32_t key, uint32_t home,
                                            uintptr_t masked)
{
    bareprof_let_in(masked);
    if (!bareprof_recording()) {
        return &bareprof_uncounted;
    }
    struct bareprof_passes *passes = &bareprof_uncounted;
    uint32_t index = bareprof_find_passes(key, home, true);
    if (index != BAREPROF_SUBJECT_SPELLED) {
        passes = &bareprof_timeline.passes[index];
        passes->key = key;
        passes->state = kind == BAREPROF_KIND_BEGIN ? bareprof_owner() : BAREPROF_NO_PASS;
    } else {
        bareprof_timeline.header.flags |= BAREPROF_TIMELINE_CROWDED;
    }
    const struct bareprof_label label = {key, 0, 0};
    if (!bareprof_emit_about(kind, index, &label, 0, masked)) {
        return &bareprof_uncounted;
    }
    passes->start = bareprof_stream.now;
    return passes;
}

BAREPROF_NAMED void bareprof_timeline_begin(const char *name)
{
    uint32_t key = BAREPROF_ADDRESS(name);
    uint32_t index = bareprof_timeline_home(key);
    struct bareprof_passes *passes = &bareprof_timeline.passes[index];
    uintptr_t masked = bareprof_mask();
    if (!bareprof_may_hook(masked)) {
        bareprof_unmask(masked);
        return;
    }
    if (!BAREPROF_SELDOM(passes->key != key || passes->state != BAREPROF_NO_PASS)) {
        if (bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_BEGIN, index))) {
            passes->start = bareprof_stream.now;
            passes->state = bareprof_owner();
        }
        bareprof_unmask(masked);
        return;
    }
    passes = bareprof_begin_pass(BAREPROF_KIND_BEGIN, key, index, masked);
    bareprof_unmask(masked);
    if (passes->count == 0 && passes != &bareprof_uncounted) {
        bareprof_apply_budget(passes, name, UINT32_MAX);
    }
}

/* A region that began before the recording has no slot under way, and is spelled out. */
BAREPROF_COLD static void bareprof_end_slowly(uint32_t key, uint32_t home, uintptr_t masked)
{
    if (bareprof_recording()) {
        uint32_t index = bareprof_find_passes(key, home, false);
        const struct bareprof_label label = {key, 0, 0};
        if (bareprof_emit_about(BAREPROF_KIND_END, index, &label, 0, masked) &&
            index != BAREPROF_SUBJECT_SPELLED) {
            bareprof_timeline.passes[index].state = BAREPROF_NO_PASS;
            bareprof_count_pass(&bareprof_timeline.passes[index], bareprof_stream.now);
        }
    }
}

BAREPROF_NAMED void bareprof_timeline_end(const char *name)
{
    uint32_t key = BAREPROF_ADDRESS(name);
    uint32_t index = bareprof_timeline_home(key);
    struct bareprof_passes *passes = &bareprof_timeline.passes[index];
    uintptr_t masked = bareprof_mask();
    if (!bareprof_may_hook(masked)) {
        bareprof_unmask(masked);
        return;
    }
    if (BAREPROF_SELDOM(passes->key != key || passes->state != bareprof_owner())) {
        bareprof_end_slowly(key, index, masked);
    } else if (bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_END, index))) {
        passes->state = BAREPROF_NO_PASS;
        bareprof_count_pass(passes, bareprof_stream.now);
    }
    bareprof_unmask(masked);
}

BAREPROF_INLINE uint32_t bareprof_find_label(const struct bareprof_label *label)
{
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        uint32_t index = (bareprof_timeline_home(label->key) + probe) % BAREPROF_TIMELINE_SLOTS;
        volatile struct bareprof_label *slot = &bareprof_timeline.labels[index];
        if (slot->key == 0) {
            slot->name = label->name;
            slot->wait = label->wait;
            slot->key = label->key;
        }
        if (slot->key == label->key && slot->name == label->name && slot->wait == label->wait) {
            return index;
        }
    }
    return BAREPROF_SUBJECT_SPELLED;
}

__attribute__((noinline)) bool bareprof_label_slowly(uint32_t kind, uint32_t key, uint32_t name,
                                                     uint32_t detail, uintptr_t masked)
{
    const struct bareprof_label label = {key, name, kind == BAREPROF_KIND_WAIT ? detail : 0};
    return bareprof_recording() && key != 0 &&
           bareprof_emit_about(kind, bareprof_find_label(&label), &label, detail, masked);
}

BAREPROF_NAMED void bareprof_timeline_mark(const char *name)
{
    uint32_t key = BAREPROF_ADDRESS(name);
    uint32_t index = bareprof_timeline_home(key);
    uintptr_t masked = bareprof_mask();
    if (!bareprof_may_hook(masked)) {
        bareprof_unmask(masked);
        return;
    }
    if (BAREPROF_SELDOM(bareprof_timeline.labels[index].key != key)) {
        bareprof_label_slowly(BAREPROF_KIND_MARK, key, 0, 0, masked);
    } else {
        bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_MARK, index));
    }
    bareprof_unmask(masked);
}

BAREPROF_NAMED void bareprof_timeline_value(const char *name, int32_t value)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_may_hook(masked)) {
        bareprof_label_slowly(BAREPROF_KIND_VALUE, BAREPROF_ADDRESS(name), 0, (uint32_t)value,
                              masked);
    }
    bareprof_unmask(masked);
}

#endif
