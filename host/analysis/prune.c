#include "analysis/prune.h"

#include "analysis/draft_tree.h"
#include "base/memory.h"
#include "base/sort.h"

struct ranked_node {
    uint64_t time;
    uint32_t node;
};

/* Keeps the node and its ancestors, if there is room for all of them. */
static void keep_path(const struct call_tree *tree, uint32_t node, bool *kept, size_t *room)
{
    if (tree->nodes.items[node].depth < *room) {
        for (; node != NO_INDEX && !kept[node]; node = tree->nodes.items[node].parent) {
            kept[node] = true;
            --*room;
        }
    }
}

/* The sort is stable, so a node comes after its ancestors. */
static bool *choose_nodes(const struct call_tree *tree, size_t most)
{
    size_t count = tree->nodes.count;
    struct ranked_node *ranking = memory_allocate(count, sizeof *ranking);
    for (uint32_t i = 0; i < count; i++) {
        ranking[i] = (struct ranked_node){longest_first(tree->nodes.items[i].total), i};
    }
    if (count > most) {
        sort_by_key(ranking, count, sizeof *ranking);
    }
    bool *kept = memory_allocate(count, sizeof *kept);
    bool *frame_seen = memory_allocate(tree->frames.count, sizeof *frame_seen);
    size_t room = most / 2;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = ranking[i].node;
        uint32_t frame = tree->nodes.items[node].frame;
        if (i < most) {
            kept[node] = true;
        } else if (!frame_seen[frame]) {
            keep_path(tree, node, kept, &room);
        }
        frame_seen[frame] = true;
    }
    free(frame_seen);
    free(ranking);
    return kept;
}

struct call_tree call_tree_pruned(const struct call_tree *tree, size_t most, uint32_t *places)
{
    struct call_tree pruned = {.origin = tree->origin};
    uint32_t *nodes = places != NULL ? places : memory_allocate(tree->nodes.count, sizeof *nodes);
    struct draft_tree draft = {
        .tree = &pruned, .followed = nodes, .followed_count = tree->nodes.count};
    draft_tree_restart(&draft);
    bool *kept = choose_nodes(tree, most);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const struct call_node *node = &tree->nodes.items[i];
        if (i == 0) {
            nodes[i] = 0;
        } else if (kept[i]) {
            nodes[i] = draft_tree_add(&draft, nodes[node->parent], tree->frames.items[node->frame],
                                      node->frame + 1);
        } else if (kept[node->parent]) {
            nodes[i] = draft_tree_add(&draft, nodes[node->parent],
                                      call_frame_of("<other>", CALL_FRAME_OTHER, NO_INDEX), 0);
        } else {
            nodes[i] = nodes[node->parent];
        }
        draft.nodes.items[nodes[i]].self += node->self;
    }
    draft_tree_finish(&draft);
    free(kept);
    if (places == NULL) {
        free(nodes);
    }
    return pruned;
}
