#include "analysis/timeline/histories.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/call_tree.h"
#include "analysis/samples.h"
#include "analysis/timeline/budget.h"
#include "analysis/timeline/figures.h"
#include "analysis/timeline/replay.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/string_map.h"

/* The kernel's name for it, or else the variable that it is. One that merely holds it, such as a
 * heap, is no name for it. */
static const char *object_name(struct profile *profile, const struct timeline_subject *object)
{
    const char *given =
        object->name_address != 0 ? image_string(profile->image, object->name_address) : NULL;
    if (given != NULL && *given != '\0') {
        return given;
    }
    struct image_symbol symbol;
    const char *variable = image_variable_at(profile->image, object->id);
    if (variable == NULL || !image_find_symbol(profile->image, variable, &symbol) ||
        symbol.address != object->id) {
        return NULL;
    }
    return store_keep(profile->store, image_source_name(variable, !profile->store->mangled));
}

static struct history_track context_track(const struct builder *builder, uint32_t context)
{
    static const uint32_t kinds[] = {
        [CAPTURE_MAIN_THREAD] = HISTORY_MAIN,
        [CAPTURE_HANDLER] = HISTORY_HANDLER,
        [CAPTURE_TASK] = HISTORY_TASK,
    };
    return (struct history_track){.name = builder->profile->store->context_names.items[context],
                                  .kind = kinds[builder->capture->contexts.items[context].kind],
                                  .context = context,
                                  .row = NO_INDEX};
}

static struct history_track track_for(const struct builder *builder,
                                      const struct timeline_subject *subject)
{
    static const uint32_t kinds[] = {
        [TIMELINE_REGION] = HISTORY_REGION,
        [TIMELINE_FUNCTION] = HISTORY_FUNCTION,
        [TIMELINE_LABEL] = HISTORY_LABEL,
        [TIMELINE_OBJECT] = HISTORY_OBJECT,
    };
    if (subject->kind == TIMELINE_CONTEXT) {
        struct history_track context = context_track(builder, (uint32_t)subject->id);
        context.profiler = strcmp(subject->name, TIMELINE_PROFILER) == 0;
        context.name = context.profiler ? TIMELINE_PROFILER : context.name;
        return context;
    }
    struct profile *profile = builder->profile;
    struct history_track track = {.kind = kinds[subject->kind], .context = NO_INDEX};
    track.row = track.kind == HISTORY_FUNCTION ? profile_row_at(profile, subject->id) : NO_INDEX;
    if (subject->name[0] != '\0') {
        track.name = store_keep(profile->store, string_copy(subject->name));
    } else if (track.row != NO_INDEX) {
        track.name = profile->rows.items[track.row].name;
    } else if (track.kind == HISTORY_OBJECT) {
        track.name = object_name(profile, subject);
    } else if (track.kind != HISTORY_FUNCTION) {
        track.name = image_string(profile->image, subject->id);
    }
    if (track.name == NULL) {
        track.name = store_keep(profile->store, string_format("0x%08" PRIx64, subject->id));
    }
    return track;
}

static void add_target_counts(struct history_track *track, const struct timeline_subject *subject)
{
    track->budget = MAX(track->budget, subject->budget);
    if (subject->counted) {
        track->counted = true;
        track->counted_passes += subject->passes;
        track->counted_over += subject->passes_over;
        track->counted_longest = MAX(track->counted_longest, subject->longest);
    }
}

static bool was_asked_for(const struct profile_options *options, const struct history_track *track)
{
    bool named = false;
    for (size_t i = 0; i < options->region_count; i++) {
        named |= strcmp(options->regions[i], track->name) == 0;
    }
    for (size_t i = 0; i < options->budget_count; i++) {
        named |= budget_names(&options->budgets[i], track);
    }
    return named;
}

/* Returns the track of each subject. Two copies of a name in the firmware are one region, and two
 * clones one function. */
static uint32_t *add_tracks(const struct builder *builder, const struct timeline *timeline,
                            struct history *history)
{
    struct history_track main_thread = context_track(builder, 0);
    struct history_track unknown = {
        .name = "<unknown task>", .kind = HISTORY_UNKNOWN, .context = NO_INDEX, .row = NO_INDEX};
    VECTOR_PUSH(history->tracks, main_thread);
    VECTOR_PUSH(history->tracks, unknown);

    struct string_map names[HISTORY_TRACK_KINDS] = {0};
    uint32_t *tracks = memory_allocate(timeline->subjects.count, sizeof *tracks);
    for (size_t i = 0; i < timeline->subjects.count; i++) {
        struct history_track track = track_for(builder, &timeline->subjects.items[i]);
        if (track.kind == HISTORY_FUNCTION && profile_is_exact(builder->profile) &&
            !was_asked_for(builder->options, &track)) {
            tracks[i] = UNKNOWN_TRACK;
            continue;
        }
        uint32_t fresh = (uint32_t)history->tracks.count;
        tracks[i] = track.kind == HISTORY_MAIN ? MAIN_TRACK
                                               : string_map_intern(&names[track.kind], track.name,
                                                                   strlen(track.name), fresh);
        if (tracks[i] == fresh) {
            VECTOR_PUSH(history->tracks, track);
        } else if (tracks[i] == MAIN_TRACK) {
            history->tracks.items[MAIN_TRACK] = track;
        }
        add_target_counts(&history->tracks.items[tracks[i]], &timeline->subjects.items[i]);
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        string_map_free(&names[i]);
    }
    return tracks;
}

struct ordered_place {
    uint64_t pc;
    uint32_t index;
};

/* Each place is judged as a sample there would be, and has the time of its samples in the tree. */
static bool add_places(struct builder *builder, const struct timeline *timeline,
                       struct history *history, struct error *error)
{
    size_t count = timeline->places.count;
    VECTOR(struct ordered_place) order = {0};
    for (uint32_t i = 0; i < count; i++) {
        VECTOR_PUSH(order, (struct ordered_place){timeline->places.items[i].pc, i});
    }
    VECTOR_SORT_BY_KEY(order);
    VECTOR_RESERVE(history->places, count);
    history->places.count = count;
    struct kept_sample *samples = memory_allocate(count, sizeof *samples);
    VECTOR_FOR_EACH (const struct ordered_place, next, order) {
        const struct timeline_place *place = &timeline->places.items[next->index];
        struct capture_sample sample = {.pc = place->pc,
                                        .context = place->context,
                                        .caller = place->caller,
                                        .flags = place->flags};
        struct kept_sample *kept = &samples[next->index];
        bool firmware = samples_classify(builder, &sample, kept);
        history->places.items[next->index] = (struct history_place){
            .pc = place->pc, .row = firmware ? kept->row : NO_INDEX, .context = place->context};
    }
    VECTOR_FREE(order);
    VECTOR_FOR_EACH (const struct history_sample, sample, history->samples) {
        samples[sample->place].seconds += history_seconds(history, sample->ticks);
    }

    uint32_t *nodes = memory_allocate(count, sizeof *nodes);
    bool built =
        call_tree_of_samples(builder->profile, samples, count, nodes, &history->tree, error);
    for (size_t i = 0; i < count; i++) {
        history->places.items[i].node = nodes[i];
    }
    free(nodes);
    free(samples);
    return built;
}

/* A stretch without a start was inferred from a late sample, which may have had another cause. */
static void drop_false_masks(const struct profile *profile, struct history *history)
{
    uint32_t masked = profile_pseudo_row(profile, PROFILE_MASKED);
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct history_mask, mask, history->masks) {
        if (mask->masked_at != NO_INDEX || mask->unmasked_at == NO_INDEX ||
            history->places.items[mask->unmasked_at].row == masked) {
            history->masks.items[kept++] = *mask;
        }
    }
    history->masks.count = kept;
}

static bool check_region(const struct profile *profile, const char *name, struct error *error)
{
    VECTOR_FOR_EACH (struct history *const, history, profile->histories) {
        VECTOR_FOR_EACH (const struct history_track, track, (*history)->tracks) {
            if (strcmp(track->name, name) == 0) {
                return true;
            }
        }
    }
    return error_set(error,
                     "the timeline has no call of '%s'; --region takes a function that ran "
                     "in an exact profile, and was not inlined",
                     name);
}

bool histories_build(struct builder *builder, struct error *error)
{
    struct profile *profile = builder->profile;
    VECTOR_FOR_EACH (struct timeline *const, each, builder->capture->timelines) {
        const struct timeline *timeline = *each;
        struct history *history = memory_allocate(1, sizeof *history);
        VECTOR_PUSH(profile->histories, history);
        history->hz = timeline->hz;
        history->core = timeline->core;
        history->every_sleep = builder->capture->facts.features & CAPTURE_EXACT;
        uint32_t *tracks = add_tracks(builder, timeline, history);
        history_replay(history, timeline, tracks);
        free(tracks);
        if (!add_places(builder, timeline, history, error)) {
            return false;
        }
        drop_false_masks(profile, history);
        history_add_figures(history, profile_pseudo_row(profile, PROFILE_IDLE));
    }
    for (size_t i = 0; i < builder->options->region_count; i++) {
        if (!check_region(profile, builder->options->regions[i], error)) {
            return false;
        }
    }
    return true;
}
