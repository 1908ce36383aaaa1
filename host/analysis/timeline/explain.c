#include "analysis/timeline/explain.h"

#include "base/memory.h"
#include "base/sort.h"

struct sighting {
    uint64_t key; /* the part in the high half, and the node in the low */
    double ticks;
};

struct explainer {
    const struct history *history;
    uint32_t owner;
    part_list parts;
    struct index_map part_index;
    size_t next_sample;
    VECTOR(struct sighting) sightings;
};

/* The part that starts at `now`. It lowers `end` to where the owner's state next changes. */
static struct part part_at(const struct explainer *explainer, const struct history_run *run,
                           uint64_t now, uint64_t *end)
{
    const struct history *history = explainer->history;
    const struct history_track *owner = &history->tracks.items[explainer->owner];
    struct part part = {.track = run->track, .object = NO_INDEX, .node = NO_INDEX};
    if (run->track == explainer->owner) {
        part.kind = run->asleep ? PART_ASLEEP : PART_RUNNING;
        return part;
    }
    if (history->tracks.items[run->track].kind == HISTORY_HANDLER) {
        part.kind = PART_INTERRUPTED;
        return part;
    }
    size_t begun = VECTOR_COUNT_UP_TO(owner->waits, now);
    const struct history_wait *wait = begun > 0 ? &owner->waits.items[begun - 1] : NULL;
    if (wait != NULL && now < wait->ready) {
        part.kind = PART_WAITING;
        part.object = wait->object;
        part.reason = wait->reason;
        *end = MIN(*end, wait->ready);
    } else {
        part.kind = owner->waits.count > 0 ? PART_READY : PART_SWITCHED_OUT;
    }
    return part;
}

static uint32_t add_part(struct explainer *explainer, struct part part)
{
    uint32_t fresh = (uint32_t)explainer->parts.count;
    uint32_t index =
        index_map_intern(&explainer->part_index, (uint64_t)part.kind << 32 | part.track,
                         (uint64_t)part.reason << 32 | part.object, fresh);
    if (index == fresh) {
        VECTOR_PUSH(explainer->parts, part);
    }
    return index;
}

/* A sample stands for the time before it, so one at the very end belongs to this part. */
static void add_samples(struct explainer *explainer, uint32_t part, uint64_t end)
{
    const struct history *history = explainer->history;
    const struct history_track *track = &history->tracks.items[explainer->parts.items[part].track];
    for (; explainer->next_sample < history->samples.count; explainer->next_sample++) {
        const struct history_sample *sample = &history->samples.items[explainer->next_sample];
        const struct history_place *place = &history->places.items[sample->place];
        if (sample->time > end) {
            break;
        }
        if (place->row != NO_INDEX &&
            (place->context == track->context || track->kind == HISTORY_UNKNOWN)) {
            VECTOR_PUSH(explainer->sightings,
                        (struct sighting){(uint64_t)part << 32 | place->node, sample->ticks});
        }
    }
}

/* The tree is in depth-first order, so the sightings below a node stand together, and a node that
 * holds half of their time holds the middle one. */
static void name_function(const struct call_tree *tree, const struct sighting *sightings,
                          size_t count, struct part *part)
{
    double half = 0;
    for (size_t i = 0; i < count; i++) {
        half += sightings[i].ticks / 2;
    }
    size_t first = 0;
    double before = sightings[0].ticks;
    while (before < half && first + 1 < count) {
        before += sightings[++first].ticks;
    }
    size_t end = first;
    double held = 0;
    uint32_t node = (uint32_t)sightings[first].key;
    for (; node != 0; node = tree->nodes.items[node].parent) {
        for (; first > 0 && (uint32_t)sightings[first - 1].key >= node; first--) {
            held += sightings[first - 1].ticks;
        }
        for (; end < count && (uint32_t)sightings[end].key < tree->nodes.items[node].end; end++) {
            held += sightings[end].ticks;
        }
        if (held >= half) {
            break;
        }
    }
    uint32_t kind = tree->frames.items[tree->nodes.items[node].frame].kind;
    part->node = kind == CALL_FRAME_ROW || kind == CALL_FRAME_INLINED ? node : NO_INDEX;
    part->samples = count;
    part->samples_in_node = end - first;
}

static void name_functions(struct explainer *explainer)
{
    VECTOR_SORT_BY_KEY(explainer->sightings);
    const struct sighting *sightings = explainer->sightings.items;
    for (size_t first = 0, end = 0; first < explainer->sightings.count; first = end) {
        uint64_t part = sightings[first].key >> 32;
        while (end < explainer->sightings.count && sightings[end].key >> 32 == part) {
            end++;
        }
        name_function(&explainer->history->tree, sightings + first, end - first,
                      &explainer->parts.items[part]);
    }
}

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left;
    const struct part *b = right;
    if (a->ticks != b->ticks) {
        return COMPARE(b->ticks, a->ticks);
    }
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->track, b->track);
}

part_list history_explain(const struct history *history, const struct history_pass *pass)
{
    struct explainer explainer = {
        .history = history,
        .owner = pass->owner,
        .next_sample = VECTOR_COUNT_UP_TO(history->samples, pass->start),
    };
    size_t next_run = VECTOR_COUNT_UP_TO(history->runs, pass->start);
    for (uint64_t now = pass->start; now < pass->end;) {
        const struct history_run *run = &history->runs.items[next_run - 1];
        uint64_t end = MIN(history_run_end(history, run), pass->end);
        uint32_t index = add_part(&explainer, part_at(&explainer, run, now, &end));
        explainer.parts.items[index].ticks += end - now;
        explainer.parts.items[index].asleep += run->asleep ? end - now : 0;
        add_samples(&explainer, index, end);
        next_run += end == history_run_end(history, run);
        now = end;
    }
    name_functions(&explainer);
    VECTOR_SORT(explainer.parts, compare_parts);
    VECTOR_FREE(explainer.sightings);
    index_map_free(&explainer.part_index);
    return explainer.parts;
}
