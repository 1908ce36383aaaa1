/* One counted run: its time, its cores, its checkpoints and its end. */
#ifndef PLUGIN_RUN_H
#define PLUGIN_RUN_H

#include "machine.h"

/* `counter_of` gives the place in which QEMU counts how far a core has got in its block. */
bool run_start(const char *folder, uint64_t *(*counter_of)(unsigned cpu), struct error *error);

/* QEMU's callbacks: before each block, and before a wfi. */
void run_on_block(unsigned cpu, void *block);
void run_on_sleep(void);

/* Writes the result, the first time that it is called. */
void run_finish(void);

/* The same, when QEMU aborts because the CPU has locked up. */
void run_abort(void);

/* Ends QEMU. */
_Noreturn void run_fault(enum capture_fault_kind kind, uint64_t pc, uint64_t target);

#endif
