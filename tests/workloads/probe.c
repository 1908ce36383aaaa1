/* Does to the ring what a debug probe does, so that a benchmark measures the path of a real chip.
 */
#include <bareprof.h>
#include <bareprof_port.h>

#include "workload.h"

extern volatile struct bareprof_control bareprof_control;

/* Benchmarks patch these. */
const volatile uint32_t probe_rate = 1000;
const volatile uint32_t probe_reads_ring = 1;

BAREPROF_UNTRACED void workload_between_rounds(void)
{
    if (bareprof_control.rate_slot == 0) {
        bareprof_control.mode = probe_reads_ring ? BAREPROF_TO_RING : BAREPROF_TO_TABLE;
        bareprof_set_rate(probe_rate);
    }
    bareprof_control.ring.tail = bareprof_control.ring.head;
}
