/* The C library's system calls, over semihosting. They are weak, so an application can send its
 * output to a UART. With no debugger they fail, and the firmware runs on. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include <bareprof_port.h>

#include "startup/startup.h"

#ifdef __PICOLIBC__
#define SYSCALL(name) __attribute__((weak)) name
#else
#define SYSCALL(name) __attribute__((weak)) _##name
#endif

enum {
    SYS_OPEN = 0x01,
    SYS_CLOSE = 0x02,
    SYS_WRITE = 0x05,
    SYS_READ = 0x06,
    SYS_SEEK = 0x0a,
    SYS_FLEN = 0x0c,
    SYS_REMOVE = 0x0e,
    SYS_CLOCK = 0x10,
    SYS_TIME = 0x11,
    SYS_ERRNO = 0x13,
};

/* SYS_OPEN numbers fopen's modes. */
enum {
    MODE_READ = 0,
    MODE_BINARY = 1,
    MODE_PLUS = 2,
    MODE_WRITE = 4,
    MODE_APPEND = 8,
};

#define STANDARD_FILES 3
#define FILES 8

static struct file {
    intptr_t handle; /* 0: closed */
    off_t position;  /* which semihosting cannot tell */
} files[FILES];

extern char board_heap_start[], board_ram_end[];

static intptr_t board_ask(uintptr_t operation, uintptr_t first, uintptr_t second, uintptr_t third)
{
    const uintptr_t arguments[] = {first, second, third};

    return bareprof_semihost(operation, arguments);
}

static int board_fail(int error)
{
    errno = error;
    return -1;
}

static int board_fail_as_host(void)
{
    int error = (int)bareprof_semihost(SYS_ERRNO, NULL);

    return board_fail(error > 0 ? error : EIO);
}

/* The console is opened at its first use, so a silent program makes no semihosting call. */
static struct file *board_file(int descriptor)
{
    if (descriptor < 0 || descriptor >= FILES) {
        return NULL;
    }
    struct file *file = &files[descriptor];
    if (descriptor < STANDARD_FILES && file->handle <= 0) {
        file->handle =
            board_ask(SYS_OPEN, (uintptr_t) ":tt", MODE_WRITE * (uintptr_t)descriptor, 3);
    }
    return file->handle > 0 ? file : NULL;
}

static ssize_t board_transfer(uintptr_t operation, int descriptor, const void *data, size_t size)
{
    struct file *file = board_file(descriptor);

    if (!file) {
        return board_fail(EBADF);
    }
    size_t left = (size_t)board_ask(operation, (uintptr_t)file->handle, (uintptr_t)data, size);
    if (left > size) {
        return board_fail_as_host();
    }
    file->position += (off_t)(size - left);
    return (ssize_t)(size - left);
}

ssize_t SYSCALL(write)(int descriptor, const void *data, size_t size)
{
    return board_transfer(SYS_WRITE, descriptor, data, size);
}

ssize_t SYSCALL(read)(int descriptor, void *data, size_t size)
{
    return board_transfer(SYS_READ, descriptor, data, size);
}

int SYSCALL(open)(const char *path, int flags, ...)
{
    int descriptor = STANDARD_FILES;
    uintptr_t mode = flags & O_APPEND ? MODE_APPEND : flags & O_TRUNC ? MODE_WRITE : MODE_READ;

    if ((flags & O_ACCMODE) == O_RDWR || ((flags & O_ACCMODE) == O_WRONLY && mode == MODE_READ)) {
        mode |= MODE_PLUS;
    }
    while (descriptor < FILES && files[descriptor].handle) {
        descriptor++;
    }
    if (descriptor == FILES) {
        return board_fail(EMFILE);
    }
    intptr_t handle = board_ask(SYS_OPEN, (uintptr_t)path, mode | MODE_BINARY, strlen(path));
    if (handle <= 0) {
        return board_fail_as_host();
    }
    files[descriptor] = (struct file){handle, 0};
    return descriptor;
}

int SYSCALL(close)(int descriptor)
{
    if (descriptor < STANDARD_FILES) {
        return 0;
    }
    struct file *file = board_file(descriptor);
    if (!file) {
        return board_fail(EBADF);
    }
    intptr_t failed = board_ask(SYS_CLOSE, (uintptr_t)file->handle, 0, 0);
    file->handle = 0;
    return failed ? board_fail_as_host() : 0;
}

off_t SYSCALL(lseek)(int descriptor, off_t offset, int whence)
{
    struct file *file = descriptor < STANDARD_FILES ? NULL : board_file(descriptor);

    if (!file) {
        return board_fail(ESPIPE);
    }
    if (whence == SEEK_CUR) {
        offset += file->position;
    } else if (whence == SEEK_END) {
        offset += (off_t)board_ask(SYS_FLEN, (uintptr_t)file->handle, 0, 0);
    }
    if (board_ask(SYS_SEEK, (uintptr_t)file->handle, (uintptr_t)offset, 0)) {
        return board_fail_as_host();
    }
    return file->position = offset;
}

int SYSCALL(unlink)(const char *path)
{
    return board_ask(SYS_REMOVE, (uintptr_t)path, strlen(path), 0) ? board_fail_as_host() : 0;
}

int SYSCALL(isatty)(int descriptor)
{
    return descriptor < STANDARD_FILES;
}

/* Every file is a stream, so that the library asks lseek where its end is. */
int SYSCALL(fstat)(int descriptor, struct stat *status)
{
    (void)descriptor;
    *status = (struct stat){.st_mode = S_IFCHR};
    return 0;
}

int SYSCALL(gettimeofday)(struct timeval *now, void *zone)
{
    (void)zone;
    *now = (struct timeval){.tv_sec = (time_t)(uintptr_t)bareprof_semihost(SYS_TIME, NULL)};
    return 0;
}

clock_t SYSCALL(times)(struct tms *spent)
{
    clock_t centiseconds = (clock_t)bareprof_semihost(SYS_CLOCK, NULL);

    *spent = (struct tms){.tms_utime = centiseconds * (CLOCKS_PER_SEC / 100)};
    return spent->tms_utime;
}

void *SYSCALL(sbrk)(ptrdiff_t increment)
{
    static char *end = board_heap_start;

    if (increment > board_ram_end - end) {
        errno = ENOMEM;
        return (void *)-1;
    }
    end += increment;
    return end - increment;
}

pid_t SYSCALL(getpid)(void)
{
    return 1;
}

/* abort and a failed assert end here, with a shell's status for the signal. */
int SYSCALL(kill)(pid_t process, int signal)
{
    (void)process;
    _exit(128 + signal);
}

void _exit(int status)
{
    if (_mcleanup) {
        _mcleanup();
    }
    bareprof_semihost_exit(status);
    for (;;) {
    }
}
