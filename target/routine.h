/* Most events are routine: on time, in running code, and with nothing else to attend to. They come
 * in runs. The careful way begins each run once it has seen that all is as usual, and whatever
 * changes that ends the run. All of this needs the timer interrupt held off. */
#ifndef BAREPROF_ROUTINE_H
#define BAREPROF_ROUTINE_H

#include "arch/sampling.h"
#include "cores.h"
#include "recorder.h"
#include "schedule.h"

/* The timing hooks need attention at every event. */
#ifdef BAREPROF_HOOKED
#define BAREPROF_HAS_RUNS false
#else
#define BAREPROF_HAS_RUNS true
#endif

extern struct bareprof_routine_run {
    uint32_t left; /* events */
    uint32_t length;
    struct bareprof_reservation place;
} BAREPROF_PER_CORE(bareprof_run);

/* Lets routine events follow, up to so many. */
BAREPROF_INLINE void bareprof_begin_run(uint32_t events)
{
    struct bareprof_routine_run *run = &bareprof_run;
    run->left = run->length = bareprof_recorder_reserve(&run->place, events);
}

BAREPROF_UNTRACED void bareprof_book_run(void);

/* Books the run so far, and sends the next event the careful way. */
BAREPROF_INLINE void bareprof_end_run(void)
{
    if (BAREPROF_HAS_RUNS) {
        bareprof_book_run();
    }
}

/* The last sample of a run is timed, which says what the next ones will cost. */
BAREPROF_UNTRACED void bareprof_time_run(void);

BAREPROF_INLINE bool bareprof_is_routine(uint32_t pc, uint32_t late)
{
    return BAREPROF_HAS_RUNS && bareprof_run.left != 0 && late <= bareprof_schedule.prompt &&
           !bareprof_follows_sleep(pc) && !bareprof_has_news();
}

#endif
