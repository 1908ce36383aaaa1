#include "analysis/draft_tree.h"

#include "base/memory.h"
#include "base/sort.h"

/* Reversed paths share no prefix, so without a limit their size is the square of the depth. */
#define DEEPEST_INVERTED 128U
#define KIND_BITS 3U

static uint32_t frame_number(struct draft_tree *draft, struct call_frame frame, uint32_t key)
{
    uint32_t fresh = (uint32_t)draft->tree->frames.count;
    uint64_t identity = (uint64_t)frame.row << 32 | key << KIND_BITS | frame.kind;
    uint32_t index = index_map_intern(&draft->frame_index, identity, frame.address, fresh);
    if (index == fresh) {
        VECTOR_PUSH(draft->tree->frames, frame);
    }
    return index;
}

void draft_tree_restart(struct draft_tree *draft)
{
    uint32_t root = frame_number(draft, call_frame_of("all", CALL_FRAME_ROOT, NO_INDEX), 0);
    index_map_free(&draft->node_index);
    draft->nodes.count = 0;
    VECTOR_PUSH(draft->nodes, (struct draft_node){.frame = root, .parent = NO_INDEX});
}

static uint32_t child_of(struct draft_tree *draft, uint32_t parent, uint32_t frame)
{
    uint32_t fresh = (uint32_t)draft->nodes.count;
    uint32_t index = index_map_intern(&draft->node_index, parent, frame, fresh);
    if (index == fresh) {
        VECTOR_PUSH(draft->nodes, (struct draft_node){.frame = frame, .parent = parent});
    }
    return index;
}

uint32_t draft_tree_add(struct draft_tree *draft, uint32_t parent, struct call_frame frame,
                        uint32_t key)
{
    return child_of(draft, parent, frame_number(draft, frame, key));
}

uint32_t draft_tree_row(struct draft_tree *draft, uint32_t parent, uint32_t row)
{
    const char *name = draft->profile->rows.items[row].name;
    return draft_tree_add(draft, parent, call_frame_of(name, CALL_FRAME_ROW, row), 0);
}

void draft_tree_invert(struct draft_tree *draft)
{
    struct draft_node *old = draft->nodes.items;
    size_t count = draft->nodes.count;
    draft->nodes.items = NULL;
    draft->nodes.capacity = 0;
    draft_tree_restart(draft);
    for (uint32_t leaf = 1; leaf < count; leaf++) {
        if (old[leaf].self_events <= 0) {
            continue;
        }
        uint32_t node = 0;
        for (uint32_t at = leaf, depth = 0; at != 0 && depth < DEEPEST_INVERTED; depth++) {
            node = child_of(draft, node, old[at].frame);
            at = old[at].parent;
        }
        draft->nodes.items[node].self += old[leaf].self;
        draft->nodes.items[node].self_events += old[leaf].self_events;
    }
    free(old);
}

struct subtree {
    double total;
    double events;
    uint32_t size;  /* in nodes; 0 if it has no time */
    uint32_t place; /* at first, counted from its parent's */
    uint32_t next_place;
};

struct sibling {
    uint64_t time;
    uint32_t node;
};

static struct subtree *sum_subtrees(const struct draft_tree *draft)
{
    struct subtree *subtrees = memory_allocate(draft->nodes.count, sizeof *subtrees);
    for (size_t i = draft->nodes.count; i-- > 0;) {
        const struct draft_node *node = &draft->nodes.items[i];
        struct subtree *own = &subtrees[i];
        own->total += node->self;
        own->events += node->self_events;
        own->size += own->events > 0 || i == 0;
        if (i > 0) {
            subtrees[node->parent].total += own->total;
            subtrees[node->parent].events += own->events;
            subtrees[node->parent].size += own->size;
        }
    }
    return subtrees;
}

/* One sort of all nodes by time orders the children of each. */
static void place_siblings(const struct draft_tree *draft, struct subtree *subtrees)
{
    VECTOR(struct sibling) order = {0};
    for (uint32_t i = 1; i < draft->nodes.count; i++) {
        VECTOR_PUSH(order, (struct sibling){longest_first(subtrees[i].total), i});
    }
    VECTOR_SORT_BY_KEY(order);
    VECTOR_FOR_EACH (const struct sibling, sibling, order) {
        struct subtree *parent = &subtrees[draft->nodes.items[sibling->node].parent];
        subtrees[sibling->node].place = 1 + parent->next_place;
        parent->next_place += subtrees[sibling->node].size;
    }
    VECTOR_FREE(order);
}

void draft_tree_finish(struct draft_tree *draft)
{
    struct call_tree *tree = draft->tree;
    struct subtree *subtrees = sum_subtrees(draft);
    place_siblings(draft, subtrees);
    VECTOR_RESERVE(tree->nodes, subtrees[0].size);
    tree->nodes.count = subtrees[0].size;
    for (size_t i = 0; i < draft->nodes.count; i++) {
        const struct draft_node *node = &draft->nodes.items[i];
        struct subtree *own = &subtrees[i];
        if (own->size == 0) {
            continue;
        }
        uint32_t parent = i > 0 ? subtrees[node->parent].place : NO_INDEX;
        own->place += i > 0 ? parent : 0;
        tree->nodes.items[own->place] = (struct call_node){
            .frame = node->frame,
            .parent = parent,
            .depth = i > 0 ? tree->nodes.items[parent].depth + 1 : 0,
            .end = own->place + own->size,
            .self = node->self,
            .total = own->total,
            .self_events = node->self_events,
            .total_events = own->events,
        };
    }
    for (size_t i = 0; i < draft->followed_count; i++) {
        draft->followed[i] = subtrees[draft->followed[i]].place;
    }
    free(subtrees);
    index_map_free(&draft->frame_index);
    index_map_free(&draft->node_index);
    VECTOR_FREE(draft->nodes);
}
