/* Makes a sleeping CPU wake on time, and tells how time passes meanwhile. */
#ifndef PLUGIN_SLEEP_H
#define PLUGIN_SLEEP_H

#include <stdbool.h>
#include <stdint.h>

/* `observer`, which may be NULL, is called between instructions with QEMU's time in nanoseconds:
 * as a sleep begins, and at each deadline in it. It returns the latest time for its next call.
 * False if this QEMU hides its timers; the rest then does nothing. */
bool sleep_start(int64_t (*observer)(int64_t now));

/* Whether this can be a wfi, in any instruction set. */
bool sleep_is_instruction(uint32_t bits);
bool sleep_is_at(const uint8_t *bytes);

/* To be called just before a wfi. */
void sleep_prepare(void);

#endif
