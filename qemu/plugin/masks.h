/* Follows whether each core holds interrupts off, for the timeline. */
#ifndef PLUGIN_MASKS_H
#define PLUGIN_MASKS_H

#include "block.h"

/* Whether the instruction can change that. QEMU ends a block at each that does. */
bool masks_can_change(uint64_t address, uint32_t bits);

/* The last instruction of `block`, which can, has just run. */
void masks_follow(const struct block *block);

void masks_enter_handler(void);
void masks_leave_handler(void);
void masks_reset(void);

#endif
