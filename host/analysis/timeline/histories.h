/* The step that turns each timeline of the capture into a history. */
#ifndef ANALYSIS_TIMELINE_HISTORIES_H
#define ANALYSIS_TIMELINE_HISTORIES_H

#include "analysis/builder.h"

/* After contexts are named and frames are placed. Fails only on damaged debug data. */
bool histories_build(struct builder *builder, struct error *error);

#endif
