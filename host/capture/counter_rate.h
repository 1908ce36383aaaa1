/* The rate of a counter that the runtime has measured against its timer. */
#ifndef CAPTURE_COUNTER_RATE_H
#define CAPTURE_COUNTER_RATE_H

#include <stdint.h>

/* In Hz, from the ticks of each that passed in the same time. 0 if either stood still. */
uint64_t counter_rate(uint32_t counter_ticks, uint32_t timer_ticks, uint32_t timer_hz);

#endif
