#include "analysis/stacks.h"

#include "analysis/call_tree.h"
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
    bool *cut = memory_allocate(builder->capture->frames.count, sizeof *cut);
    VECTOR_FOR_EACH (const struct capture_frame, recorded, builder->capture->frames) {
        static const struct capture_frame cut_root = {.kind = CAPTURE_FRAME_CUT};
        const struct capture_frame *frame =
            is_false_frame(builder, recorded) ? &cut_root : recorded;
        uint32_t parent = frame->kind == CAPTURE_FRAME_CALL ? frame->parent : NO_INDEX;
        cut[profile->store->frames.count] =
            parent != NO_INDEX ? cut[parent] : frame->kind == CAPTURE_FRAME_CUT;
        VECTOR_PUSH(profile->store->frames,
                    (struct stack_frame){frame->address - 1, parent, row_of_frame(builder, frame)});
    }
    VECTOR_FOR_EACH (const struct kept_sample, sample, profile->store->samples) {
        if (sample->caller != NO_INDEX && cut[sample->caller]) {
            profile->summary.cut_seconds += sample->seconds;
        }
    }
    free(cut);
}

/* A walk through the tree. A row or an edge takes a node's time only while it is not already on the
 * stack, so recursion counts once. */
struct walk {
    struct builder *builder;
    const struct call_tree *tree;
    struct index_map link_index;
    uint32_t *row_depths;
    VECTOR(uint32_t) link_depths; /* from the first measured link on */
    size_t first_link;
    double *self_so_far; /* for each row */
};

static uint32_t row_of_node(const struct walk *walk, uint32_t node)
{
    return walk->tree->frames.items[walk->tree->nodes.items[node].frame].row;
}

static uint32_t link_into(struct walk *walk, uint32_t node)
{
    uint32_t caller = row_of_node(walk, walk->tree->nodes.items[node].parent);
    uint32_t callee = row_of_node(walk, node);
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

/* An edge's self time is what the callee gains between entering and leaving the edge. */
static void enter(struct walk *walk, uint32_t index)
{
    const struct call_node *node = &walk->tree->nodes.items[index];
    uint32_t row = row_of_node(walk, index);
    uint32_t link = link_into(walk, index);
    if (walk->row_depths[row]++ == 0) {
        walk->builder->profile->rows.items[row].total += node->total;
    }
    if (link != NO_INDEX && walk->link_depths.items[link]++ == 0) {
        struct link *edge = &walk->builder->links.items[walk->first_link + link];
        edge->children += node->total;
        edge->self -= walk->self_so_far[row];
    }
    walk->self_so_far[row] += node->self;
}

static void leave(struct walk *walk, uint32_t index)
{
    uint32_t row = row_of_node(walk, index);
    uint32_t link = link_into(walk, index);
    walk->row_depths[row]--;
    if (link != NO_INDEX && --walk->link_depths.items[link] == 0) {
        walk->builder->links.items[walk->first_link + link].self += walk->self_so_far[row];
    }
}

/* Sums of the same times in another order differ in their last bits. */
static double rest_of(double total, double part)
{
    return total - part > total * 1e-9 ? total - part : 0;
}

void stacks_measure(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct call_tree tree;
    struct error unused; /* only inlined frames can fail */
    place_frames(builder);
    call_tree_build(profile, 0, &tree, &unused);

    struct walk walk = {
        .builder = builder,
        .tree = &tree,
        .row_depths = memory_allocate(profile->rows.count, sizeof(uint32_t)),
        .first_link = builder->links.count,
        .self_so_far = memory_allocate(profile->rows.count, sizeof(double)),
    };
    uint32_t open = 0;
    for (uint32_t index = 1; index <= tree.nodes.count; index++) {
        uint32_t parent = index < tree.nodes.count ? tree.nodes.items[index].parent : 0;
        for (; open != parent; open = tree.nodes.items[open].parent) {
            leave(&walk, open);
        }
        if (index < tree.nodes.count) {
            enter(&walk, index);
            open = index;
        }
    }

    for (size_t i = walk.first_link; i < builder->links.count; i++) {
        struct link *link = &builder->links.items[i];
        link->self = MAX(link->self, 0);
        link->children = rest_of(link->children, link->self);
    }
    VECTOR_FOR_EACH (struct profile_row, row, profile->rows) {
        row->children = rest_of(row->total, row->self);
        row->total = row->self + row->children;
    }
    index_map_free(&walk.link_index);
    VECTOR_FREE(walk.link_depths);
    free(walk.row_depths);
    free(walk.self_so_far);
    call_tree_free(&tree);
}
