/* Turns counted arcs, and the calls in the code, into links between rows. */
#ifndef ANALYSIS_CALLS_H
#define ANALYSIS_CALLS_H

#include "analysis/builder.h"

void calls_link(struct builder *builder);

#endif
