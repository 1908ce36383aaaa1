/* The profile's way out over semihosting, and what a host that starts an emulator may ask for. */
#ifndef BAREPROF_SEMIHOST_LAUNCH_H
#define BAREPROF_SEMIHOST_LAUNCH_H

#include "../runtime.h"

#ifdef BAREPROF_SEMIHOSTING

#include "trap.h"

extern intptr_t bareprof_host_file;

BAREPROF_INLINE void bareprof_send_words(const volatile uint32_t *words, uint32_t count)
{
    const uintptr_t arguments[] = {(uintptr_t)bareprof_host_file, (uintptr_t)words, count * 4};
    bareprof_trap(BAREPROF_SYS_WRITE, arguments);
}

/* A record of two words, in a third of bareprof_put_record's time: most samples of a large program
 * leave this way. */
BAREPROF_INLINE void bareprof_send_pair(uint32_t kind, uint32_t first, uint32_t second)
{
    uint32_t head = kind | 2u << 16;
    uint32_t sum = BAREPROF_CHECKSUM(BAREPROF_MAGIC, head);
    sum = BAREPROF_CHECKSUM(sum, first);
    const uint32_t record[] = {head, first, second, BAREPROF_CHECKSUM(sum, second)};
    bareprof_send_words(record, 4);
}

/* Before the first start. */
BAREPROF_UNTRACED void bareprof_launch_begin(void);

/* Ends the run if its time is up. Else returns the number of events until it should be asked again.
 */
BAREPROF_UNTRACED uint32_t bareprof_launch_attend(void);

BAREPROF_UNTRACED void bareprof_launch_reset(void);
BAREPROF_UNTRACED void bareprof_launch_dump(void);
BAREPROF_UNTRACED void bareprof_launch_fault(void);

#else

#define bareprof_launch_begin() ((void)0)
#define bareprof_launch_attend() BAREPROF_REQUEST_EVENTS
#define bareprof_launch_reset() ((void)0)
#define bareprof_launch_dump() ((void)0)
#define bareprof_launch_fault() ((void)0)

#endif

#endif
