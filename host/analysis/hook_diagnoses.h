/* Says what timing and the timeline have missed, and what to try. */
#ifndef ANALYSIS_HOOK_DIAGNOSES_H
#define ANALYSIS_HOOK_DIAGNOSES_H

#include "analysis/builder.h"

void hook_diagnoses_add(struct builder *builder);

#endif
