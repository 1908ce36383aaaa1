/* Charges each sample to a row. */
#ifndef ANALYSIS_SAMPLES_H
#define ANALYSIS_SAMPLES_H

#include "analysis/builder.h"

void samples_charge(struct builder *builder);

/* Where a sample's time goes: fills all of `kept` but its time and events. False for the profiler's
 * own. Ask after samples_charge, in order of address. */
bool samples_classify(struct builder *builder, const struct capture_sample *sample,
                      struct kept_sample *kept);

#endif
