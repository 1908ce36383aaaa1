/* A workload is real library code, driven by main.c. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <stdint.h>

/* Does one round of work and returns a digest of its results. Rounds differ in their data. */
uint32_t workload_round(uint32_t round);

/* A benchmark may link one. */
void workload_between_rounds(void) __attribute__((weak));

#endif
