/* Each core has its own copy of every variable listed here, and the name means the running core's,
 * as errno means the running thread's. With one core they are plain variables. What the cores share
 * is in cores.c, and is otherwise only the emulator's file and flags in semihost/. */
#ifndef BAREPROF_PER_CORE_H
#define BAREPROF_PER_CORE_H

#include "arch/core.h"
#include "include/bareprof_format.h"

/* With several cores, the structure's own name is taken by a macro below. */
typedef volatile struct bareprof_control bareprof_control_block;

#if BAREPROF_CORES == 1

#define BAREPROF_PER_CORE(name) name
#define bareprof_core() 0u

#else

#define BAREPROF_PER_CORE(name) name##_by_core[BAREPROF_CORES]
#define BAREPROF_OWN(name) name##_by_core[bareprof_core()]
#define bareprof_core bareprof_core_number

/* What a host reads. */
#define bareprof_control BAREPROF_OWN(bareprof_control)
#define bareprof_ring BAREPROF_OWN(bareprof_ring)
#define bareprof_samples BAREPROF_OWN(bareprof_samples)
#define bareprof_arcs BAREPROF_OWN(bareprof_arcs)
#define bareprof_tasks BAREPROF_OWN(bareprof_tasks)
#define bareprof_rivals BAREPROF_OWN(bareprof_rivals)

/* The sampler. */
#define bareprof_sampler BAREPROF_OWN(bareprof_sampler)
#define bareprof_run BAREPROF_OWN(bareprof_run)
#define bareprof_schedule BAREPROF_OWN(bareprof_schedule)
#define bareprof_rates BAREPROF_OWN(bareprof_rates)
#define bareprof_reading BAREPROF_OWN(bareprof_reading)
#define bareprof_recorder BAREPROF_OWN(bareprof_recorder)
#define bareprof_table_use BAREPROF_OWN(bareprof_table_use)
#define bareprof_last BAREPROF_OWN(bareprof_last)
#define bareprof_crowding BAREPROF_OWN(bareprof_crowding)

/* Calls, stacks and tasks. */
#define bareprof_next_slot BAREPROF_OWN(bareprof_next_slot)
#define bareprof_stack_walk BAREPROF_OWN(bareprof_stack_walk)
#define bareprof_stack_words BAREPROF_OWN(bareprof_stack_words)
#define bareprof_known_returns BAREPROF_OWN(bareprof_known_returns)
#define bareprof_task_hints BAREPROF_OWN(bareprof_task_hints)
#define bareprof_announced BAREPROF_OWN(bareprof_announced)

/* Timing and the timeline. */
#define bareprof_timing BAREPROF_OWN(bareprof_timing)
#define bareprof_timing_links BAREPROF_OWN(bareprof_timing_links)
#define bareprof_untimed BAREPROF_OWN(bareprof_untimed)
#define bareprof_clock BAREPROF_OWN(bareprof_clock)
#define bareprof_tracks BAREPROF_OWN(bareprof_tracks)
#define bareprof_calls BAREPROF_OWN(bareprof_calls)
#define bareprof_threads BAREPROF_OWN(bareprof_threads)
#define bareprof_visits BAREPROF_OWN(bareprof_visits)
#define bareprof_calibration BAREPROF_OWN(bareprof_calibration)
#define bareprof_steady BAREPROF_OWN(bareprof_steady)
#define bareprof_timeline BAREPROF_OWN(bareprof_timeline)
#define bareprof_stream BAREPROF_OWN(bareprof_stream)
#define bareprof_uncounted BAREPROF_OWN(bareprof_uncounted)
#define bareprof_task_left_at BAREPROF_OWN(bareprof_task_left_at)
#define bareprof_clock_rate BAREPROF_OWN(bareprof_clock_rate)
#define bareprof_budget_hz BAREPROF_OWN(bareprof_budget_hz)
#define bareprof_budgets BAREPROF_OWN(bareprof_budgets)

/* Sending. */
#define bareprof_heard BAREPROF_OWN(bareprof_heard)
#define bareprof_guest BAREPROF_OWN(bareprof_guest)
#define bareprof_flushed BAREPROF_OWN(bareprof_flushed)
#define bareprof_hosting BAREPROF_OWN(bareprof_hosting)
#define bareprof_outgoing BAREPROF_OWN(bareprof_outgoing)

/* The ports and the timer drivers. */
#define bareprof_interruption BAREPROF_OWN(bareprof_interruption)
#define bareprof_timer_exception BAREPROF_OWN(bareprof_timer_exception)
#define bareprof_timer_priority BAREPROF_OWN(bareprof_timer_priority)
#define bareprof_usual_waits BAREPROF_OWN(bareprof_usual_waits)
#define bareprof_witness BAREPROF_OWN(bareprof_witness)
#define bareprof_owned BAREPROF_OWN(bareprof_owned)
#define bareprof_deadline BAREPROF_OWN(bareprof_deadline)
#define bareprof_base BAREPROF_OWN(bareprof_base)
#define bareprof_least BAREPROF_OWN(bareprof_least)
#define bareprof_last_cpu_hz BAREPROF_OWN(bareprof_last_cpu_hz)

#endif
#endif
