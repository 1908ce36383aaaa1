/* What a task or a handler is called. The caller frees each name. */
#ifndef ANALYSIS_CONTEXT_NAMES_H
#define ANALYSIS_CONTEXT_NAMES_H

#include "analysis/profile.h"

#define FIRST_CORTEX_M_IRQ 16U

/* `number` is a context number of the runtime. */
char *context_name_of_handler(const struct profile *profile, uint64_t number);

/* Ask once the rows are built. */
char *context_name_of(const struct profile *profile, const struct capture_context *context);

#endif
