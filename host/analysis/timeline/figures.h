/* The statistics of each track. */
#ifndef ANALYSIS_TIMELINE_FIGURES_H
#define ANALYSIS_TIMELINE_FIGURES_H

#include "analysis/timeline/history.h"

/* After the replay. `idle_row` is the row of samples that found the core asleep. */
void history_add_figures(struct history *history, uint32_t idle_row);

#endif
