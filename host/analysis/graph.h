/* Edges in both directions, cycles, and an order with callers first. */
#ifndef ANALYSIS_GRAPH_H
#define ANALYSIS_GRAPH_H

#include "analysis/builder.h"

void graph_build(struct builder *builder);

#endif
