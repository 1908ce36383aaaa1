/* Gives the capture's timings their names, and turns their ticks into seconds. */
#ifndef ANALYSIS_TIMINGS_H
#define ANALYSIS_TIMINGS_H

#include "analysis/builder.h"

void timings_name(struct builder *builder);

#endif
