/* What only an exact capture can say: each row's instructions and cycles, and how its run ended. */
#ifndef ANALYSIS_EXACT_H
#define ANALYSIS_EXACT_H

#include "analysis/builder.h"

/* After the samples and the stacks. */
void exact_count(struct builder *builder);

/* These return a diagnosis for the caller to keep, or NULL if there is nothing to say. */
char *exact_describe_fault(const struct profile *profile);
char *exact_describe_folding(const struct profile *profile);

#endif
