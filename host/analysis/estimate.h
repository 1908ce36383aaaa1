/* A call tree from call counts: each caller gets its part of a callee and of all below it. A graph
 * has far more paths than a tree can hold, so the time on thin paths joins that on thicker ones. */
#ifndef ANALYSIS_ESTIMATE_H
#define ANALYSIS_ESTIMATE_H

#include "analysis/draft_tree.h"

void draft_tree_estimate(struct draft_tree *draft);

#endif
