/* To add a list, give it its fields, an admit function and a row, and merge it in capture_merge.c.
 * A new field goes last, and is zero in the items of earlier files. */
#include "capture/capture_lists.h"

#include <string.h>

#include "base/memory.h"

#define MEMBER(type, name) (((struct type *)NULL)->name)
/* clang-format off */
#define KIND_OF(member) _Generic(member, double: CAPTURE_FIELD_REAL, char *: CAPTURE_FIELD_TEXT, \
                                 default: CAPTURE_FIELD_NUMBER)
#define FIELD(type, name) \
    {offsetof(struct type, name), sizeof MEMBER(type, name), KIND_OF(MEMBER(type, name))}
/* clang-format on */

static const struct capture_field CONTEXT[] = {
    FIELD(capture_context, kind), FIELD(capture_context, id),    FIELD(capture_context, name),
    FIELD(capture_context, core), FIELD(capture_context, entry),
};

static bool admit_context(struct capture *capture, const void *item, size_t index)
{
    const struct capture_context *context = item;
    return context->kind <= CAPTURE_TASK && context->core < CAPTURE_MOST_CORES &&
           capture_add_context(capture, context) == index;
}

static const struct capture_field FRAME[] = {
    FIELD(capture_frame, address),
    FIELD(capture_frame, parent),
    FIELD(capture_frame, kind),
};

static bool is_frame(const struct capture *capture, uint32_t index)
{
    return index == NO_INDEX || index < capture->frames.count;
}

static bool admit_frame(struct capture *capture, const void *item, size_t index)
{
    (void)index;
    const struct capture_frame *frame = item;
    if (frame->kind > CAPTURE_FRAME_CUT || !is_frame(capture, frame->parent)) {
        return false;
    }
    VECTOR_PUSH(capture->frames, *frame);
    return true;
}

static const struct capture_field SAMPLE[] = {
    FIELD(capture_sample, pc),
    FIELD(capture_sample, context),
    FIELD(capture_sample, caller),
    FIELD(capture_sample, period),
    FIELD(capture_sample, flags),
    FIELD(capture_sample, events),
    FIELD(capture_sample, merge_variance),
    FIELD(capture_sample, cycles),
};

static bool admit_sample(struct capture *capture, const void *item, size_t index)
{
    (void)index;
    const struct capture_sample *sample = item;
    if (sample->context >= capture->contexts.count || !is_frame(capture, sample->caller) ||
        sample->period == 0 || capture->facts.timer_hz == 0) {
        return false;
    }
    VECTOR_PUSH(capture->samples, *sample);
    return true;
}

static const struct capture_field ORDER[] = {
    FIELD(capture_sample, pc),    FIELD(capture_sample, context), FIELD(capture_sample, caller),
    FIELD(capture_sample, flags), FIELD(capture_sample, events),
};

static bool admit_in_order(struct capture *capture, const void *item, size_t index)
{
    (void)index;
    const struct capture_sample *sample = item;
    if (sample->context >= capture->contexts.count || !is_frame(capture, sample->caller)) {
        return false;
    }
    capture_add_in_order(capture, *sample);
    return true;
}

static const struct capture_field ARC[] = {
    FIELD(capture_arc, caller),
    FIELD(capture_arc, callee),
    FIELD(capture_arc, calls),
};

static bool admit_arc(struct capture *capture, const void *item, size_t index)
{
    (void)index;
    capture_add_arc(capture, *(const struct capture_arc *)item);
    return true;
}

static const struct capture_field TIMING[] = {
    FIELD(capture_timing, address),        FIELD(capture_timing, kind),
    FIELD(capture_timing, hits),           FIELD(capture_timing, own),
    FIELD(capture_timing, total),          FIELD(capture_timing, minimum),
    FIELD(capture_timing, mean),           FIELD(capture_timing, maximum),
    FIELD(capture_timing, minimum_cycles), FIELD(capture_timing, mean_cycles),
    FIELD(capture_timing, maximum_cycles),
};

static bool admit_timing(struct capture *capture, const void *item, size_t index)
{
    (void)index;
    const struct capture_timing *timing = item;
    if (timing->kind > CAPTURE_TIMED_REGION || capture->facts.timing_hz == 0) {
        return false;
    }
    capture_add_timing(capture, *timing);
    return true;
}

static const struct capture_field RIVAL[] = {
    FIELD(capture_rival, number),
    FIELD(capture_rival, core),
};

static bool admit_rival(struct capture *capture, const void *item, size_t index)
{
    (void)index;
    const struct capture_rival *rival = item;
    if (rival->core >= CAPTURE_MOST_CORES) {
        return false;
    }
    capture_add_rival(capture, *rival);
    return true;
}

static const struct capture_field CORE[] = {
    FIELD(capture_core, number),
    FIELD(capture_core, handler_ticks),
};

static bool admit_core(struct capture *capture, const void *item, size_t index)
{
    (void)index;
    const struct capture_core *core = item;
    if (core->number >= CAPTURE_MOST_CORES) {
        return false;
    }
    capture_add_handler_ticks(capture, core->number, core->handler_ticks);
    return true;
}

static const struct capture_field NESTING[] = {
    FIELD(capture_nesting, pc),    FIELD(capture_nesting, context), FIELD(capture_nesting, caller),
    FIELD(capture_nesting, outer), FIELD(capture_nesting, parked),
};

static bool admit_nesting(struct capture *capture, const void *item, size_t index)
{
    const struct capture_nesting *nesting = item;
    if (nesting->context >= capture->contexts.count || !is_frame(capture, nesting->caller) ||
        (nesting->outer != NO_INDEX && nesting->outer >= index)) {
        return false;
    }
    VECTOR_PUSH(capture->nestings, *nesting);
    return true;
}

#define LIST(name, member, described)                                                              \
    .tag = (name), .vector = offsetof(struct capture, member),                                     \
    .item_size = sizeof *MEMBER(capture, member).items, .fields = (described),                     \
    .field_count = COUNT_OF(described)

const struct capture_list CAPTURE_LISTS[] = {
    {LIST("ctxt", contexts, CONTEXT), .admit = admit_context},
    {LIST("fram", frames, FRAME), .admit = admit_frame},
    {LIST("smpl", samples, SAMPLE), .admit = admit_sample, .unordered = true},
    {LIST("ordr", order, ORDER), .admit = admit_in_order},
    {LIST("arcs", arcs, ARC), .admit = admit_arc, .unordered = true},
    {LIST("timg", timings, TIMING), .admit = admit_timing},
    {LIST("rivl", rivals, RIVAL), .admit = admit_rival, .unordered = true},
    {LIST("core", cores, CORE), .admit = admit_core, .unordered = true},
    {LIST("nest", nestings, NESTING), .admit = admit_nesting},
};
const size_t CAPTURE_LIST_COUNT = COUNT_OF(CAPTURE_LISTS);

const void *capture_list_items(const struct capture *capture, const struct capture_list *list,
                               size_t *count)
{
    VECTOR(void) vector;
    memcpy(&vector, (const char *)capture + list->vector, sizeof vector);
    *count = vector.count;
    return vector.items;
}

static void free_lists(struct capture *capture)
{
    for (size_t i = 0; i < CAPTURE_LIST_COUNT; i++) {
        VECTOR(void) vector;
        char *place = (char *)capture + CAPTURE_LISTS[i].vector;
        memcpy(&vector, place, sizeof vector);
        VECTOR_FREE(vector);
        memcpy(place, &vector, sizeof vector);
    }
}

void capture_free(struct capture *capture)
{
    free_lists(capture);
    VECTOR_FOR_EACH (struct timeline *, timeline, capture->timelines) {
        timeline_free(*timeline);
    }
    VECTOR_FREE(capture->timelines);
    index_map_free(&capture->context_index);
    index_map_free(&capture->frame_index);
    index_map_free(&capture->sample_key_index);
    index_map_free(&capture->sample_index);
    index_map_free(&capture->arc_index);
    index_map_free(&capture->timing_index);
    index_map_free(&capture->rival_index);
}
