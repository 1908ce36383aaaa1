/* The life of a task during a replay: its waits, and the passes between them. */
#ifndef ANALYSIS_TIMELINE_SCHEDULING_H
#define ANALYSIS_TIMELINE_SCHEDULING_H

#include "analysis/timeline/replayer.h"

void scheduling_switch(struct replayer *replayer, uint32_t task);
void scheduling_ready(struct replayer *replayer, uint32_t task);
void scheduling_wait(struct replayer *replayer, uint32_t object, uint32_t reason);

/* The task or handler has the core. */
void scheduling_resume(struct replayer *replayer, uint32_t track);

/* For a main loop, which works from waking to sleeping. */
void scheduling_sleep(struct replayer *replayer);
void scheduling_wake(struct replayer *replayer);

/* At a gap or at the end. */
void scheduling_forget(struct replayer *replayer, uint32_t track);

#endif
