/* Estimates the cycles of Thumb instructions on the core that the plan names, at zero wait states.
 * With no such core, everything costs 0. */
#ifndef PLUGIN_CYCLES_H
#define PLUGIN_CYCLES_H

#include "decode.h"

/* Of an instruction that does not branch. It depends on the instruction after it in `function`,
 * and never on where QEMU ends a block, so that it is the same in every run. */
unsigned cycles_of(const struct function *function, uint64_t address, uint32_t bits);

/* What a branch costs besides when it is taken. */
unsigned cycles_to_refill(const struct decoded *branch, uint32_t bits);

unsigned cycles_to_enter_handler(void);
unsigned cycles_to_leave_handler(void);

#endif
