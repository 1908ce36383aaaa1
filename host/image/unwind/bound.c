/* The longest path through the graph of calls, by a depth-first search that keeps its own stack. */
#include "base/memory.h"
#include "image/unwind/sizes.h"

enum progress {
    NOT_SEEN,
    ON_PATH,
    DONE
};

struct mark {
    enum progress progress;
    unsigned obstacles; /* a bit for each kind that was reported */
    size_t departures_taken;
    uint64_t bytes;                   /* with its callees */
    const struct departure *heaviest; /* NULL if its own frame is the most */
};

struct search {
    const struct frame_sizes *sizes;
    struct mark *marks; /* for each routine */
    struct frame_bound *bound;
    VECTOR(const struct routine *) path;
};

static struct mark *mark_of(const struct search *search, const struct routine *routine)
{
    return &search->marks[routine - search->sizes->survey.routines.items];
}

static void report(struct search *search, const struct routine *routine,
                   enum frame_obstacle_kind kind)
{
    struct mark *mark = mark_of(search, routine);
    if (!(mark->obstacles >> kind & 1)) {
        mark->obstacles |= 1U << kind;
        VECTOR_PUSH(search->bound->obstacles,
                    (struct frame_obstacle){search->sizes->code.high | routine->address, kind});
    }
}

static void enter(struct search *search, const struct routine *routine)
{
    *mark_of(search, routine) = (struct mark){.progress = ON_PATH, .bytes = routine->deepest};
    search->bound->unmasks |= routine->unmasks;
    search->bound->floats |= routine->floats;
    if (routine->depth_varies) {
        report(search, routine, FRAME_VARIES);
    }
    VECTOR_PUSH(search->path, routine);
}

/* Returns false if the callee has to be searched first. */
static bool take(struct search *search, const struct routine *routine, const struct departure *call)
{
    const struct routine *callee =
        call->computed ? NULL : survey_routine(&search->sizes->survey, call->target);
    if (callee == NULL) {
        if (call->computed || call->target != 0) { /* 0 is a weak function that is not there */
            report(search, routine, call->computed ? FRAME_POINTER_CALL : FRAME_MISSING_CODE);
        }
        return true;
    }
    struct mark *mark = mark_of(search, routine);
    const struct mark *inner = mark_of(search, callee);
    if (inner->progress == NOT_SEEN) {
        enter(search, callee);
        return false;
    }
    if (inner->progress == ON_PATH) {
        report(search, callee, FRAME_RECURSION);
    } else if (call->depth + inner->bytes > mark->bytes) {
        mark->bytes = call->depth + inner->bytes;
        mark->heaviest = call;
    }
    return true;
}

/* A slot of a table of vectors is a jump to its handler. */
static const struct routine *routine_entered_at(const struct frame_sizes *sizes, uint32_t entry)
{
    struct effect jump;
    bool is_slot = code_decode_joined(&sizes->code, entry, true, &jump) &&
                   effect_is_direct(&jump) && jump.link == REGISTER_ZERO &&
                   jump.condition == CONDITION_ALWAYS;
    const struct routine *target = is_slot ? survey_routine(&sizes->survey, jump.constant) : NULL;
    return target != NULL ? target : survey_routine(&sizes->survey, entry);
}

static void search_from(struct search *search, const struct routine *first)
{
    const struct departure *departures = search->sizes->survey.departures.items;
    for (enter(search, first); search->path.count != 0;) {
        const struct routine *routine = search->path.items[search->path.count - 1];
        struct mark *mark = mark_of(search, routine);
        if (mark->departures_taken == routine->departure_count) {
            mark->progress = DONE;
            search->path.count--;
        } else if (take(search, routine,
                        &departures[routine->first_departure + mark->departures_taken])) {
            mark->departures_taken++;
        }
    }
}

void frame_bound_find(const struct frame_sizes *sizes, const uint64_t *entries, size_t count,
                      struct frame_bound *bound)
{
    const struct survey *survey = &sizes->survey;
    const struct routine *routine = NULL;
    struct search search = {.sizes = sizes, .bound = bound};
    search.marks = memory_allocate(survey->routines.count, sizeof *search.marks);
    *bound = (struct frame_bound){0};
    for (size_t i = 0; i < count; i++) {
        const struct routine *first = routine_entered_at(sizes, (uint32_t)entries[i]);
        if (first == NULL) {
            VECTOR_PUSH(bound->obstacles, (struct frame_obstacle){entries[i], FRAME_VARIES});
            continue;
        }
        if (mark_of(&search, first)->progress == NOT_SEEN) {
            search_from(&search, first);
        }
        if (routine == NULL || mark_of(&search, first)->bytes > mark_of(&search, routine)->bytes) {
            routine = first;
        }
    }
    while (routine != NULL) {
        const struct departure *call = mark_of(&search, routine)->heaviest;
        VECTOR_PUSH(bound->path,
                    (struct frame_step){sizes->code.high | routine->address,
                                        call != NULL ? call->depth : routine->deepest});
        routine = call != NULL ? survey_routine(survey, call->target) : NULL;
    }
    VECTOR_FREE(search.path);
    free(search.marks);
}

void frame_bound_free(struct frame_bound *bound)
{
    VECTOR_FREE(bound->path);
    VECTOR_FREE(bound->obstacles);
}
