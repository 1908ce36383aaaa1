/* What newlib and newlib-nano expect of the compiler's start files, which are not linked. */
#include <stdlib.h>

#include "startup/startup.h"

#ifndef __PICOLIBC__

void __libc_fini_array(void);

__attribute__((weak)) void _init(void)
{
}

__attribute__((weak)) void _fini(void)
{
}

void board_init_libc(void)
{
    atexit(__libc_fini_array);
}

#endif
