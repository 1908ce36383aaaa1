/* A smaller call tree, for a report that cannot hold millions of stacks. */
#ifndef ANALYSIS_PRUNE_H
#define ANALYSIS_PRUNE_H

#include "analysis/call_nodes.h"

/* Keeps the `most` longest nodes and, while half as many again allow, the longest of each frame.
 * What a node loses becomes one child, <other>, so totals stay. The result borrows the tree's
 * names. `places`, unless NULL, receives where the time of each node went. */
struct call_tree call_tree_pruned(const struct call_tree *tree, size_t most, uint32_t *places);

#endif
