/* The call graph's times, measured from sampled stacks. */
#ifndef ANALYSIS_STACKS_H
#define ANALYSIS_STACKS_H

#include "analysis/builder.h"

void stacks_measure(struct builder *builder);

#endif
