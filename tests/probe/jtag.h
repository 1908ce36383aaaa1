/* A JTAG test access port behind OpenOCD's remote_bitbang protocol. */
#ifndef PROBE_JTAG_H
#define PROBE_JTAG_H

#include <stddef.h>

/* Carries out `count` commands, and returns the number of answers: at most one for each. */
size_t jtag_bitbang(const char *commands, size_t count, char *answers);

#endif
