/* A trap whose vector leads nowhere traps again for ever. No instruction runs, so no callback tells
 * of it, and QEMU is too busy to answer gmonpull. */
#ifndef PLUGIN_WATCHDOG_H
#define PLUGIN_WATCHDOG_H

#include <stdbool.h>

/* Call it from the thread that runs the cores. `bark` is called from another, once the first has
 * used a while of the host's CPU and run nothing. */
void watchdog_start(void (*bark)(void));

/* Around our own work, which runs no instruction either. */
void watchdog_hold(bool held);

#endif
