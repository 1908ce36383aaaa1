/* What picolibc expects of a board: its thread-local variables, and the standard streams. */
#include <stdio.h>
#include <stdlib.h>

#include "startup/startup.h"

#ifdef __PICOLIBC__

#include <picotls.h>
#include <stdio-bufio.h>
#include <unistd.h>

extern char board_tls_block[];

#define STREAM(descriptor, bytes, direction)                                                       \
    FDEV_SETUP_BUFIO(descriptor, (char[bytes]){0}, bytes, read, write, lseek, close, direction,    \
                     __BLBF)

static struct __file_bufio input = STREAM(STDIN_FILENO, 16, __SRD);
static struct __file_bufio output = STREAM(STDOUT_FILENO, 128, __SWR);
static struct __file_bufio errors = STREAM(STDERR_FILENO, 64, __SWR);

__attribute__((weak)) FILE *const stdin = &input.xfile.cfile.file;
__attribute__((weak)) FILE *const stdout = &output.xfile.cfile.file;
__attribute__((weak)) FILE *const stderr = &errors.xfile.cfile.file;

/* picolibc's exit flushes nothing. This runs after every other destructor. */
__attribute__((destructor(101))) static void board_flush(void)
{
    fflush(stdout);
    fflush(stderr);
}

void board_init_libc(void)
{
    _init_tls(board_tls_block);
    _set_tls(board_tls_block);
}

#endif
