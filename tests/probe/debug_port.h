/* An ADIv5 debug port with one memory access port. */
#ifndef PROBE_DEBUG_PORT_H
#define PROBE_DEBUG_PORT_H

#include <stdbool.h>
#include <stdint.h>

/* `offset` is 0, 4, 8 or 12. A read returns the register, and ignores `value`. */
uint32_t debug_port_access(unsigned offset, bool read, uint32_t value);
uint32_t access_port_access(unsigned offset, bool read, uint32_t value);

#endif
