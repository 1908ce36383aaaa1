/* Follows calls, returns, exceptions, longjmp and task switches on a shadow stack. Version 1 of
 * QEMU's interface shows no registers, so all is deduced from the order in which blocks run. */
#ifndef PLUGIN_FLOW_H
#define PLUGIN_FLOW_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "block.h"

/* Each sample's stack goes to `stacks`, unless that is NULL. */
void flow_start(FILE *stacks);

/* `next` is about to run, and `executed` instructions of `previous` have. */
void flow_step(struct block *previous, size_t executed, const struct block *next);

/* setjmp or longjmp touched this address. The lowest that one call touches names its jmp_buf. */
void flow_note_jump_buffer(uint64_t address);

void flow_write_costs(FILE *out);

#endif
