/* Lists the rows, and which code belongs to each. */
#ifndef ANALYSIS_ROWS_H
#define ANALYSIS_ROWS_H

#include "analysis/builder.h"

/* Fails only where the options need debug data that is damaged. */
bool rows_build(struct builder *builder, struct error *error);

#endif
