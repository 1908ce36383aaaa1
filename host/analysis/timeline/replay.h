/* Follows a timeline's events as the core did, and notes runs, passes and waits. */
#ifndef ANALYSIS_TIMELINE_REPLAY_H
#define ANALYSIS_TIMELINE_REPLAY_H

#include "analysis/timeline/history.h"
#include "capture/timeline.h"

/* Every history starts with these two tracks. */
#define MAIN_TRACK 0U
#define UNKNOWN_TRACK 1U

/* The history must have its tracks. `tracks` gives that of each subject. */
void history_replay(struct history *history, const struct timeline *timeline,
                    const uint32_t *tracks);

#endif
