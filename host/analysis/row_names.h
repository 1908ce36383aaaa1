/* What a function is called in reports. The caller frees each array. */
#ifndef ANALYSIS_ROW_NAMES_H
#define ANALYSIS_ROW_NAMES_H

#include "analysis/builder.h"

/* For each function whose code has several names, "a or b"; else NULL. */
const char **row_names_shared(struct builder *builder);

/* For each function that is its own owner, its name; else NULL. One of an added ELF gets that
 * file's name. A namesake gets its file, and where
 * that does not set it apart, its address. */
const char **row_names_of(struct builder *builder, const uint32_t *owners,
                          const char *const *shared);

#endif
