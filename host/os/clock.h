/* Time, waiting and Ctrl-C. Times are in seconds, and a deadline is a value of clock_now. Every
 * wait in os/ also takes in what streams and children have sent, so that none of them stalls. */
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <stdbool.h>

/* Monotonic, from an arbitrary start. */
double clock_now(void);

/* Returns early if an interrupt arrives meanwhile. */
void clock_pause(double seconds);

/* Returns when anything has happened (input, a child's exit, an interrupt), or at the deadline. */
void clock_wait_for_event(double deadline);

/* The one wait that takes nothing in, so that a sender's many small writes come as one read. */
void clock_let_input_gather(void);

/* From now on Ctrl-C, SIGTERM and SIGHUP only set a flag. A repeat after a second or so ends the
 * process. Reads and writes are not cut short, so a protocol can still be wound up. */
void interrupt_catch(void);
bool interrupt_requested(void);

/* Makes a closed pipe or stream, and a limit on file size, into mere failed writes. */
void survive_failed_writes(void);

#endif
