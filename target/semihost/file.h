/* The file on the host that takes the runtime's packets, in builds with semihosting. */
#ifndef BAREPROF_SEMIHOST_FILE_H
#define BAREPROF_SEMIHOST_FILE_H

#include "../runtime.h"

#ifdef BAREPROF_SEMIHOSTING

/* The host may patch this constant, so the compiler must not believe its initialiser. */
BAREPROF_UNTRACED const volatile struct bareprof_launch *bareprof_settings(void);

BAREPROF_UNTRACED bool bareprof_file_open(bool append);
BAREPROF_UNTRACED void bareprof_file_write(const volatile uint32_t *words, uint32_t count);

/* Writes the whole profile through a debugger. */
BAREPROF_UNTRACED void bareprof_file_dump(void);

#endif
#endif
