#include "analysis/draft_tree.h"

#include "base/memory.h"
#include "base/sort.h"

/* Reversed paths share no prefix, so without a limit their size is the square of the depth. */
#define DEEPEST_INVERTED 128U
#define KIND_BITS 3U

uint32_t draft_tree_frame(struct draft_tree *draft, struct call_frame frame, uint32_t key)
{
    uint32_t fresh = (uint32_t)draft->tree->frames.count;
    uint64_t identity = (uint64_t)frame.row << 32 | key << KIND_BITS | frame.kind;
    uint32_t index = index_map_intern(&draft->frame_index, identity, frame.address, fresh);
    if (index == fresh) {
        VECTOR_PUSH(draft->tree->frames, frame);
    }
    return index;
}

static void add_node(struct draft_tree *draft, uint32_t parent, uint32_t frame, uint32_t sibling)
{
    VECTOR_PUSH(draft->nodes, (struct draft_node){.frame = frame,
                                                  .parent = parent,
                                                  .first_child = NO_INDEX,
                                                  .next_sibling = sibling});
}

void draft_tree_restart(struct draft_tree *draft)
{
    uint32_t root = draft_tree_frame(draft, call_frame_of("all", CALL_FRAME_ROOT, NO_INDEX), 0);
    index_map_free(&draft->node_index);
    draft->nodes.count = 0;
    add_node(draft, NO_INDEX, root, NO_INDEX);
}

uint32_t draft_tree_child(struct draft_tree *draft, uint32_t parent, uint32_t frame)
{
    uint32_t fresh = (uint32_t)draft->nodes.count;
    uint32_t first = draft->nodes.items[parent].first_child;
    if (first == NO_INDEX) {
        draft->nodes.items[parent].first_child = fresh;
        add_node(draft, parent, frame, NO_INDEX);
        return fresh;
    }
    if (draft->nodes.items[first].frame == frame) {
        return first;
    }
    uint32_t index = index_map_intern(&draft->node_index, parent, frame, fresh);
    if (index == fresh) {
        add_node(draft, parent, frame, draft->nodes.items[first].next_sibling);
        draft->nodes.items[first].next_sibling = fresh;
    }
    return index;
}

uint32_t draft_tree_add(struct draft_tree *draft, uint32_t parent, struct call_frame frame,
                        uint32_t key)
{
    return draft_tree_child(draft, parent, draft_tree_frame(draft, frame, key));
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
        if (old[leaf].self <= 0) {
            continue;
        }
        uint32_t node = 0;
        for (uint32_t at = leaf, depth = 0; at != 0 && depth < DEEPEST_INVERTED; depth++) {
            node = draft_tree_child(draft, node, old[at].frame);
            at = old[at].parent;
        }
        draft->nodes.items[node].self += old[leaf].self;
    }
    free(old);
}

/* A node that waits for its place in the call tree. */
struct waiting {
    uint64_t time;
    uint32_t node;
    uint32_t parent; /* in the call tree */
};

typedef VECTOR(struct waiting) waiting_stack;

/* The longest goes on top, and of equals the oldest. */
static int compare_waiting(const void *left, const void *right)
{
    const struct waiting *a = left;
    const struct waiting *b = right;
    return a->time != b->time ? COMPARE(b->time, a->time) : COMPARE(b->node, a->node);
}

static void push_children(const struct draft_tree *draft, uint32_t node, uint32_t place,
                          waiting_stack *stack)
{
    const struct draft_node *nodes = draft->nodes.items;
    size_t first = stack->count;
    for (uint32_t i = nodes[node].first_child; i != NO_INDEX; i = nodes[i].next_sibling) {
        if (nodes[i].total > 0 || draft->tree->origin != CALL_TREE_ESTIMATED) {
            VECTOR_PUSH(*stack, (struct waiting){longest_first(nodes[i].total), i, place});
        }
    }
    if (stack->count - first > 1) {
        qsort(stack->items + first, stack->count - first, sizeof *stack->items, compare_waiting);
    }
}

static void sum_subtrees(struct draft_tree *draft)
{
    struct draft_node *nodes = draft->nodes.items;
    for (size_t i = draft->nodes.count; i-- > 0;) {
        nodes[i].total += nodes[i].self;
        if (i > 0) {
            nodes[nodes[i].parent].total += nodes[i].total;
        }
    }
}

/* Leaves each node's place in its `parent`. */
static void place_nodes(struct draft_tree *draft)
{
    struct call_tree *tree = draft->tree;
    VECTOR_RESERVE(tree->nodes, draft->nodes.count);
    waiting_stack stack = {0};
    VECTOR_PUSH(stack, (struct waiting){.parent = NO_INDEX});
    while (stack.count > 0) {
        struct waiting next = stack.items[--stack.count];
        struct draft_node *node = &draft->nodes.items[next.node];
        uint32_t place = (uint32_t)tree->nodes.count++;
        tree->nodes.items[place] = (struct call_node){
            .frame = node->frame,
            .parent = next.parent,
            .depth = place > 0 ? tree->nodes.items[next.parent].depth + 1 : 0,
            .end = place + 1,
            .self = node->self,
            .total = node->total,
        };
        node->parent = place;
        push_children(draft, next.node, place, &stack);
    }
    VECTOR_FREE(stack);
    for (size_t i = tree->nodes.count; i-- > 1;) {
        struct call_node *parent = &tree->nodes.items[tree->nodes.items[i].parent];
        parent->end = MAX(parent->end, tree->nodes.items[i].end);
    }
}

void draft_tree_finish(struct draft_tree *draft)
{
    index_map_free(&draft->frame_index);
    index_map_free(&draft->node_index);
    sum_subtrees(draft);
    place_nodes(draft);
    for (size_t i = 0; i < draft->followed_count; i++) {
        draft->followed[i] = draft->nodes.items[draft->followed[i]].parent;
    }
    VECTOR_FREE(draft->nodes);
}
