/* Charges each sample to a row. */
#ifndef ANALYSIS_SAMPLES_H
#define ANALYSIS_SAMPLES_H

#include "analysis/builder.h"

void samples_charge(struct builder *builder);

#endif
