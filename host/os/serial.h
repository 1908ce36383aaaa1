/* The part of opening a serial port that libuv lacks. */
#ifndef OS_SERIAL_H
#define OS_SERIAL_H

#include <stdint.h>

#include "base/error.h"

/* Returns the descriptor of a raw 8N1 port, or -1. */
int serial_open(const char *device, uint32_t baud, struct error *error);

#endif
