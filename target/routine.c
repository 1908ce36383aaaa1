#include "routine.h"

#ifndef BAREPROF_OFF

struct bareprof_routine_run BAREPROF_PER_CORE(bareprof_run);

void bareprof_book_run(void)
{
    struct bareprof_routine_run *run = &bareprof_run;
    uint32_t taken = run->length - run->left;
    bareprof_schedule.cost += taken * bareprof_schedule.routine_cost;
    bareprof_recorder_release(&run->place, taken);
    run->left = run->length = 0;
}

void bareprof_time_run(void)
{
    uint32_t cost = (uint32_t)bareprof_timer_read_inline() + bareprof_first_move();
    uint32_t known = bareprof_schedule.routine_cost;
    bareprof_end_run();
    bareprof_schedule.routine_cost = known == 0 ? cost : (3 * known + cost + 2) / 4;
}

#endif
