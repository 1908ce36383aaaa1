/* Says in words what is wrong with a measurement, and what to try. */
#ifndef ANALYSIS_DIAGNOSES_H
#define ANALYSIS_DIAGNOSES_H

#include "analysis/builder.h"

void diagnoses_add(struct builder *builder);

/* For other steps. It takes over `text`. */
void diagnoses_put(struct profile *profile, enum profile_diagnosis_kind kind, char *text);

#endif
