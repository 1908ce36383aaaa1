/* The debug registers of a Cortex-M core, which QEMU does not model. */
#ifndef PROBE_CORE_H
#define PROBE_CORE_H

#include <stdbool.h>
#include <stdint.h>

/* Both return false for an address that is not theirs. */
bool core_read(uint32_t address, uint32_t *value);
bool core_write(uint32_t address, uint32_t value);

/* The core starts out halted at reset. */
void core_run(void);
void core_reset(void);

/* QEMU takes BKPT for a fault, so each one in the firmware needs a breakpoint in its place. */
void core_plant_bkpt(uint32_t address);

void core_remove_pcsr(void);

/* How often the debugger has stopped the core, by request or with a breakpoint of its own. */
unsigned core_halts(void);

#endif
