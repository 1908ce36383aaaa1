#include "analysis/stacks.h"

#include <string.h>

#include "base/memory.h"

/* A corrupt stack can hold a word that points into code. The unwinder cannot afford to check it. */
static bool is_false_frame(const struct builder *builder, const struct capture_frame *frame)
{
    struct instruction call;
    const struct image *image = builder->profile->image;
    uint64_t features = builder->capture->facts.features;
    bool unwound_by_us = !(features & CAPTURE_EXACT) &&
                         (builder->code.exact_arcs || (features & CAPTURE_BY_HALTING));
    return unwound_by_us && frame->kind == CAPTURE_FRAME_CALL &&
           image_function_at(image, frame->address - 1) != NO_INDEX &&
           !image_call_before(image, frame->address, &call);
}

static uint32_t row_of_frame(const struct builder *builder, const struct capture_frame *frame)
{
    const struct profile *profile = builder->profile;
    if (frame->kind != CAPTURE_FRAME_CALL) {
        return profile_pseudo_row(profile, frame->kind == CAPTURE_FRAME_CUT ? PROFILE_CUT
                                                                            : PROFILE_INTERRUPT);
    }
    const struct unit *unit = store_unit_at(profile->store, frame->address - 1);
    if (unit == NULL) {
        return profile_pseudo_row(profile, PROFILE_OUTSIDE);
    }
    bool ours = builder->code.functions[unit->function].flags & IMAGE_FUNCTION_RUNTIME;
    return ours && has_profiler(builder) ? NO_INDEX : unit->row;
}

static void place_frames(struct builder *builder)
{
    struct profile *profile = builder->profile;
    uint32_t cut_row = profile_pseudo_row(profile, PROFILE_CUT);
    bool *cut = memory_allocate(builder->capture->frames.count, sizeof *cut);
    struct index_map known = {0}; /* places in `rows`, by address and kind */
    VECTOR(uint32_t) rows = {0};
    VECTOR_RESERVE(profile->store->frames, builder->capture->frames.count);
    VECTOR_FOR_EACH (const struct capture_frame, frame, builder->capture->frames) {
        uint32_t place =
            index_map_intern(&known, frame->address, frame->kind, (uint32_t)rows.count);
        if (place == rows.count) {
            VECTOR_PUSH(rows,
                        is_false_frame(builder, frame) ? cut_row : row_of_frame(builder, frame));
        }
        uint32_t row = rows.items[place];
        bool called = frame->kind == CAPTURE_FRAME_CALL && row != cut_row;
        uint32_t parent = called ? frame->parent : NO_INDEX;
        cut[profile->store->frames.count] = parent != NO_INDEX ? cut[parent] : row == cut_row;
        VECTOR_PUSH(profile->store->frames, (struct stack_frame){frame->address - 1, parent, row});
    }
    index_map_free(&known);
    VECTOR_FREE(rows);
    VECTOR_FOR_EACH (const struct kept_sample, sample, profile->store->samples) {
        if (sample->caller != NO_INDEX && cut[sample->caller]) {
            profile->summary.cut_seconds += sample->seconds;
        }
    }
    free(cut);
}

/* The frames that have samples, as a tree. An item is a frame, or a sample numbered after them. */
struct branches {
    uint32_t first_root;
    uint32_t *first_children; /* for each frame */
    uint32_t *next_siblings;  /* for each item */
};

static struct branches link_branches(const struct profile_store *store)
{
    size_t frames = store->frames.count;
    struct branches branches = {
        .first_root = NO_INDEX,
        .first_children = memory_resize(NULL, frames, sizeof(uint32_t)),
        .next_siblings = memory_resize(NULL, frames + store->samples.count, sizeof(uint32_t)),
    };
    memset(branches.first_children, 0xff, frames * sizeof(uint32_t));
    for (size_t i = 0; i < store->samples.count; i++) {
        uint32_t parent = store->samples.items[i].caller;
        uint32_t *first =
            parent != NO_INDEX ? &branches.first_children[parent] : &branches.first_root;
        branches.next_siblings[frames + i] = *first;
        *first = (uint32_t)(frames + i);
    }
    for (size_t i = frames; i-- > 0;) {
        uint32_t parent = store->frames.items[i].parent;
        uint32_t *first =
            parent != NO_INDEX ? &branches.first_children[parent] : &branches.first_root;
        if (branches.first_children[i] != NO_INDEX) {
            branches.next_siblings[i] = *first;
            *first = (uint32_t)i;
        }
    }
    return branches;
}

/* A row on the stack of the walk. */
struct level {
    uint32_t row;
    uint32_t link; /* from the level above, or NO_INDEX */
    double seconds;
};

/* A row or an edge takes a level's time only if it is not on the stack already, so recursion counts
 * once. */
struct walk {
    struct builder *builder;
    VECTOR(struct level) levels;
    struct index_map link_index;
    uint32_t *row_depths;
    VECTOR(uint32_t) link_depths; /* from the first measured link on */
    size_t first_link;
    double *self_so_far; /* for each row */
};

static uint32_t link_between(struct walk *walk, uint32_t caller, uint32_t callee)
{
    if (caller == NO_INDEX || caller == callee) {
        return NO_INDEX;
    }
    uint32_t fresh = (uint32_t)walk->link_depths.count;
    uint32_t index = index_map_intern(&walk->link_index, caller, callee, fresh);
    if (index == fresh) {
        VECTOR_PUSH(walk->link_depths, 0);
        VECTOR_PUSH(walk->builder->links, (struct link){.rows = link_rows(caller, callee)});
    }
    return index;
}

static struct level *innermost(const struct walk *walk)
{
    return &walk->levels.items[walk->levels.count - 1];
}

/* An edge's self time is what the callee gains between entering and leaving the edge. */
static void enter(struct walk *walk, uint32_t row)
{
    if (row == NO_INDEX) {
        return;
    }
    uint32_t link = link_between(walk, innermost(walk)->row, row);
    walk->row_depths[row]++;
    if (link != NO_INDEX && walk->link_depths.items[link]++ == 0) {
        walk->builder->links.items[walk->first_link + link].self -= walk->self_so_far[row];
    }
    VECTOR_PUSH(walk->levels, (struct level){.row = row, .link = link});
}

static void leave(struct walk *walk, uint32_t row)
{
    if (row == NO_INDEX) {
        return;
    }
    struct level level = walk->levels.items[--walk->levels.count];
    innermost(walk)->seconds += level.seconds;
    if (--walk->row_depths[row] == 0) {
        walk->builder->profile->rows.items[row].total += level.seconds;
    }
    if (level.link != NO_INDEX && --walk->link_depths.items[level.link] == 0) {
        struct link *edge = &walk->builder->links.items[walk->first_link + level.link];
        edge->children += level.seconds;
        edge->self += walk->self_so_far[row];
    }
}

/* Idle and masked time lie below the function that holds the PC. */
static void visit_sample(struct walk *walk, const struct kept_sample *sample)
{
    enter(walk, sample->code_row);
    enter(walk, sample->row);
    innermost(walk)->seconds += sample->seconds;
    walk->self_so_far[sample->row] += sample->seconds;
    leave(walk, sample->row);
    leave(walk, sample->code_row);
}

static void walk_stacks(struct walk *walk)
{
    const struct profile_store *store = walk->builder->profile->store;
    const struct stack_frame *frames = store->frames.items;
    struct branches branches = link_branches(store);
    VECTOR_PUSH(walk->levels, (struct level){.row = NO_INDEX});
    uint32_t open = NO_INDEX;
    for (uint32_t item = branches.first_root; item != NO_INDEX || open != NO_INDEX;) {
        if (item == NO_INDEX) {
            leave(walk, frames[open].row);
            item = branches.next_siblings[open];
            open = frames[open].parent;
        } else if (item < store->frames.count) {
            enter(walk, frames[item].row);
            open = item;
            item = branches.first_children[item];
        } else {
            visit_sample(walk, &store->samples.items[item - store->frames.count]);
            item = branches.next_siblings[item];
        }
    }
    VECTOR_FREE(walk->levels);
    free(branches.first_children);
    free(branches.next_siblings);
}

/* Sums of the same times in another order differ in their last bits. */
static double rest_of(double total, double part)
{
    return total - part > total * 1e-9 ? total - part : 0;
}

void stacks_measure(struct builder *builder)
{
    struct profile *profile = builder->profile;
    place_frames(builder);
    struct walk walk = {
        .builder = builder,
        .row_depths = memory_allocate(profile->rows.count, sizeof(uint32_t)),
        .first_link = builder->links.count,
        .self_so_far = memory_allocate(profile->rows.count, sizeof(double)),
    };
    walk_stacks(&walk);

    for (size_t i = walk.first_link; i < builder->links.count; i++) {
        struct link *link = &builder->links.items[i];
        link->self = MAX(link->self, 0);
        link->children = rest_of(link->children, link->self);
    }
    for (size_t i = 0; i < profile->rows.count; i++) {
        struct profile_row *row = &profile->rows.items[i];
        row->children = rest_of(row->total, walk.self_so_far[i]);
        row->total = row->self + row->children;
    }
    index_map_free(&walk.link_index);
    VECTOR_FREE(walk.link_depths);
    free(walk.row_depths);
    free(walk.self_so_far);
}
