/* The tree of what was sampled. estimate.c has the one from call counts. */
#include "analysis/call_tree.h"

#include <string.h>

#include "analysis/draft_tree.h"
#include "analysis/estimate.h"
#include "analysis/store.h"
#include "base/memory.h"
#include "base/string_map.h"
#include "image/source.h"

/* The node of a stack frame. Tasks can share frames, so it holds for one root only. */
struct reached {
    uint32_t root;
    uint32_t node_after; /* the node plus 1, or 0 until the frame is reached */
};

struct growth {
    struct draft_tree draft;
    bool inlines;
    bool addresses;
    bool contexts;
    struct string_map inlined_names; /* from a symbol to its place in the tree's names */
    struct index_map chain_starts;   /* by address and row */
    VECTOR(uint32_t) chains;         /* the tree's frames at each address, ended by NO_INDEX */
    struct reached *reached;         /* for each stack frame */
    struct index_map reached_again;  /* from another root: by that and the stack frame */
    VECTOR(uint32_t) pending;
    double *placed_seconds; /* for each row */
    double *placed_events;
};

static uint32_t inlined_name(struct growth *growth, const char *symbol)
{
    struct call_tree *tree = growth->draft.tree;
    uint32_t fresh = (uint32_t)tree->names.count;
    uint32_t name = string_map_intern(&growth->inlined_names, symbol, strlen(symbol), fresh);
    if (name == fresh) {
        VECTOR_PUSH(tree->names, image_source_name(symbol, !growth->draft.profile->store->mangled));
    }
    return name;
}

static void add_chain(struct growth *growth, uint32_t row, uint64_t address)
{
    const struct profile *profile = growth->draft.profile;
    struct image_frame chain[IMAGE_MAX_INLINE_DEPTH];
    size_t depth = image_frames_at(profile->image, address, chain);
    for (uint32_t level = 0; level < (growth->inlines ? depth : 1); level++) {
        const struct image_frame *place = &chain[depth - 1 - level];
        struct call_frame frame = call_frame_of(profile->rows.items[row].name, CALL_FRAME_ROW, row);
        uint32_t key = 0;
        if (level > 0) {
            key = inlined_name(growth, place->name);
            frame = call_frame_of(growth->draft.tree->names.items[key], CALL_FRAME_INLINED, row);
        }
        if (growth->addresses) {
            key = level;
            frame.address = address;
            frame.file = place->file;
            frame.line = place->line;
        }
        uint32_t number = draft_tree_frame(&growth->draft, frame, key);
        VECTOR_PUSH(growth->chains, number);
    }
    VECTOR_PUSH(growth->chains, NO_INDEX);
}

/* Adds the function at the address below `node`, and then each function inlined there. */
static uint32_t descend(struct growth *growth, uint32_t node, uint32_t row, uint64_t address)
{
    if (!(growth->inlines || growth->addresses) ||
        growth->draft.profile->rows.items[row].kind != PROFILE_FUNCTION) {
        return draft_tree_row(&growth->draft, node, row);
    }
    uint32_t fresh = (uint32_t)growth->chains.count;
    uint32_t at = index_map_intern(&growth->chain_starts, address, row, fresh);
    if (at == fresh) {
        add_chain(growth, row, address);
    }
    for (; growth->chains.items[at] != NO_INDEX; at++) {
        node = draft_tree_child(&growth->draft, node, growth->chains.items[at]);
    }
    return node;
}

static uint32_t recall_frame(const struct growth *growth, uint32_t root, uint32_t frame)
{
    struct reached first = growth->reached[frame];
    if (first.node_after == 0) {
        return NO_INDEX;
    }
    return first.root == root ? first.node_after - 1
                              : index_map_find(&growth->reached_again, root, frame);
}

static void remember_frame(struct growth *growth, uint32_t root, uint32_t frame, uint32_t node)
{
    if (growth->reached[frame].node_after == 0) {
        growth->reached[frame] = (struct reached){root, node + 1};
    } else {
        index_map_intern(&growth->reached_again, root, frame, node);
    }
}

static uint32_t node_of_stack(struct growth *growth, uint32_t root, uint32_t innermost)
{
    const struct profile *profile = growth->draft.profile;
    const struct stack_frame *frames = profile->store->frames.items;
    uint32_t node = NO_INDEX;
    for (uint32_t at = innermost; node == NO_INDEX;) {
        node = at == NO_INDEX ? root : recall_frame(growth, root, at);
        if (node == NO_INDEX) {
            VECTOR_PUSH(growth->pending, at);
            at = frames[at].parent;
        }
    }
    while (growth->pending.count > 0) {
        uint32_t at = growth->pending.items[--growth->pending.count];
        uint32_t row = frames[at].row;
        bool said_by_context =
            growth->contexts && row == profile_pseudo_row(profile, PROFILE_INTERRUPT);
        if (row != NO_INDEX && !said_by_context) {
            node = descend(growth, node, row, frames[at].address);
        }
        remember_frame(growth, root, at, node);
    }
    return node;
}

static void add_time(struct growth *growth, uint32_t node, uint32_t row, double seconds,
                     double events)
{
    growth->draft.nodes.items[node].self += seconds;
    growth->placed_seconds[row] += seconds;
    growth->placed_events[row] += events;
}

static uint32_t node_of_sample(struct growth *growth, const struct kept_sample *sample)
{
    const struct profile *profile = growth->draft.profile;
    uint32_t node = 0;
    if (growth->contexts) {
        const char *name = profile->store->context_names.items[sample->context];
        node = draft_tree_add(&growth->draft, node,
                              call_frame_of(name, CALL_FRAME_CONTEXT, NO_INDEX), sample->context);
    }
    if (profile->summary.measured) {
        node = node_of_stack(growth, node, sample->caller);
    }
    if (profile->summary.measured || sample->row == sample->code_row) {
        node = descend(growth, node, sample->code_row, sample->pc);
    }
    if (sample->row != sample->code_row) {
        node = draft_tree_row(&growth->draft, node, sample->row);
    }
    return node;
}

static void grow_from_samples(struct growth *growth)
{
    const struct profile *profile = growth->draft.profile;
    growth->placed_seconds = memory_allocate(profile->rows.count, sizeof(double));
    growth->placed_events = memory_allocate(profile->rows.count, sizeof(double));
    VECTOR_FOR_EACH (const struct kept_sample, sample, profile->store->samples) {
        add_time(growth, node_of_sample(growth, sample), sample->row, sample->seconds,
                 sample->events);
    }

    /* The rest came from stretches, which have no stacks. */
    if (profile->store->samples.count == 0 && (growth->inlines || growth->addresses)) {
        VECTOR_FOR_EACH (const struct profile_address, place, profile->addresses) {
            add_time(growth, descend(growth, 0, place->row, place->address), place->row,
                     place->seconds, place->events);
        }
    }
    for (uint32_t i = 0; i < profile->rows.count; i++) {
        const struct profile_row *row = &profile->rows.items[i];
        if (row->events - growth->placed_events[i] > row->events * 1e-9) {
            add_time(growth, draft_tree_row(&growth->draft, 0, i), i,
                     MAX(row->self - growth->placed_seconds[i], 0),
                     row->events - growth->placed_events[i]);
        }
    }
    free(growth->placed_seconds);
    free(growth->placed_events);
}

static void start(struct growth *growth)
{
    size_t frames = growth->draft.profile->store->frames.count;
    growth->reached = memory_allocate(frames, sizeof *growth->reached);
    draft_tree_restart(&growth->draft);
}

static void finish(struct growth *growth)
{
    string_map_free(&growth->inlined_names);
    index_map_free(&growth->chain_starts);
    VECTOR_FREE(growth->chains);
    free(growth->reached);
    index_map_free(&growth->reached_again);
    VECTOR_FREE(growth->pending);
    draft_tree_finish(&growth->draft);
}

bool call_tree_build(const struct profile *profile, unsigned flags, struct call_tree *tree,
                     struct error *error)
{
    *tree = (struct call_tree){.origin = profile->summary.measured  ? CALL_TREE_MEASURED
                                         : profile->edges.count > 0 ? CALL_TREE_ESTIMATED
                                                                    : CALL_TREE_FLAT};
    struct growth growth = {
        .draft = {.profile = profile, .tree = tree},
        .inlines = (flags & CALL_TREE_INLINES) && tree->origin != CALL_TREE_ESTIMATED,
        .addresses = (flags & CALL_TREE_ADDRESSES) && tree->origin != CALL_TREE_ESTIMATED,
        .contexts = (flags & CALL_TREE_CONTEXTS) && profile->contexts.count > 1,
    };
    if ((growth.inlines || growth.addresses) && !image_load_inlines(profile->image, error)) {
        return false;
    }
    start(&growth);
    if (tree->origin == CALL_TREE_ESTIMATED) {
        draft_tree_estimate(&growth.draft);
    } else {
        grow_from_samples(&growth);
    }
    if (flags & CALL_TREE_BOTTOM_UP) {
        draft_tree_invert(&growth.draft);
    }
    finish(&growth);
    return true;
}

bool call_tree_of_samples(const struct profile *profile, const struct kept_sample *samples,
                          size_t count, uint32_t *nodes, struct call_tree *tree,
                          struct error *error)
{
    *tree = (struct call_tree){.origin =
                                   profile->summary.measured ? CALL_TREE_MEASURED : CALL_TREE_FLAT};
    if (!image_load_inlines(profile->image, error)) {
        return false;
    }
    struct growth growth = {
        .draft = {.profile = profile, .tree = tree, .followed = nodes, .followed_count = count},
        .inlines = true,
        .contexts = profile->store->context_names.count > 1,
    };
    start(&growth);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = node_of_sample(&growth, &samples[i]);
        growth.draft.nodes.items[nodes[i]].self += samples[i].seconds;
    }
    finish(&growth);
    return true;
}

void call_tree_free(struct call_tree *tree)
{
    VECTOR_FOR_EACH (char *, name, tree->names) {
        free(*name);
    }
    VECTOR_FREE(tree->names);
    VECTOR_FREE(tree->frames);
    VECTOR_FREE(tree->nodes);
}
