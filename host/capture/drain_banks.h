/* Moves samples from the banks of the target's table into a drain. */
#ifndef CAPTURE_DRAIN_BANKS_H
#define CAPTURE_DRAIN_BANKS_H

#include "capture/drain.h"

uint32_t drain_other_bank(uint32_t bank);

/* Takes the bank that the last request closed. Its words in use are `*size` bytes at `*address`. */
bool drain_take_closed(struct drain *drain, uint64_t *address, size_t *size, struct error *error);

/* Takes whatever is left, in one bank or two. */
bool drain_take_rest(struct drain *drain, enum drain_standstill standstill, struct error *error);

#endif
