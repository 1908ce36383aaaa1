/* Names tasks and handlers, and applies the filter. */
#ifndef ANALYSIS_CONTEXTS_H
#define ANALYSIS_CONTEXTS_H

#include "analysis/builder.h"

/* Fails if the options name a task or handler that the capture does not have. */
bool contexts_select(struct builder *builder, struct error *error);

/* Once the samples are charged: drops those without time, and sorts the rest. */
void contexts_finish(struct builder *builder);

#endif
