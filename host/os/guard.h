/* Cleaning up after a SIGKILL or a crash: a shell waits on a pipe from us, and runs a command if
 * the pipe closes. Windows has no guards: libuv puts children in a job that ends with us. */
#ifndef OS_GUARD_H
#define OS_GUARD_H

struct guard;

/* The command finds `subject` in "$1". Returns NULL where there can be no guard. */
struct guard *guard_post(const char *command, const char *subject);

/* Ends the guard without its running the command. Takes NULL too. */
void guard_dismiss(struct guard *guard);

#endif
