/* The timer cannot preempt a handler of its own priority, so such a handler is never sampled. The
 * runtime sees that the timer waited, and lists the handlers that it may have waited for. */
#ifndef ANALYSIS_SUSPECTS_H
#define ANALYSIS_SUSPECTS_H

#include "analysis/builder.h"

/* Fills `builder->suspects`, but for their rows and contexts. */
void suspects_name(struct builder *builder);

/* Those on a context's core. They have rows if the core has rivals, or a sample that waited for
 * one.
 */
const struct suspects *suspects_of(const struct builder *builder, uint32_t context);

#endif
