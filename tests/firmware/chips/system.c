/* What a project with no debugger's services adds to its start-up code: a fault handler, and the C
 * library's calls of the system. Its console and its one file are in RAM, where the test reads
 * them. The link puts the stack first in RAM, so that it overflows into no variable. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <bareprof.h>

#include "../accuracy/scenario.h"

#define NOTE 3 /* the file's descriptor */
#define FRAME_R0 0
#define FRAME_PC 6
#define SEMIHOSTING_CALL 0xbeab
#define SYS_WRITEC 3

/* The test patches this, for a console that was written for a debugger. */
const volatile uint32_t semihosted = 0;

volatile uint32_t exited, exit_status;
volatile uint32_t began_us, ended_us; /* the emulator writes these, from its own clock */
char standard_output[80], standard_error[80];
static char note[80];
static struct {
    char *text;
    int size;
    int position;
} files[] = {[STDOUT_FILENO] = {standard_output}, {standard_error}, {note}};

extern char end[], ram_end[];
__attribute__((noreturn)) void sleep_for_ever(void);

int _open(const char *name, int flags, ...)
{
    if (strcmp(name, "note.txt") != 0) {
        errno = ENOENT;
        return -1;
    }
    files[NOTE].size = flags & O_TRUNC ? 0 : files[NOTE].size;
    files[NOTE].position = 0;
    return NOTE;
}

int _write(int file, const char *data, int size)
{
    if (semihosted) {
        register uint32_t operation __asm__("r0") = SYS_WRITEC;
        register const char *character __asm__("r1") = data;
        __asm__ volatile("bkpt 0xab" : "+r"(operation) : "r"(character) : "memory");
    }
    memcpy(files[file].text + files[file].size, data, size);
    files[file].size += size;
    return size;
}

int _read(int file, char *data, int size)
{
    int left = files[file].size - files[file].position;
    size = size < left ? size : left;
    memcpy(data, files[file].text + files[file].position, size);
    files[file].position += size;
    return size;
}

int _lseek(int file, int offset, int whence)
{
    int origin = whence == SEEK_END ? files[file].size : files[file].position;
    return files[file].position = whence == SEEK_SET ? offset : origin + offset;
}

void *_sbrk(ptrdiff_t bytes)
{
    static char *top = end;
    if (bytes > ram_end - top) {
        errno = ENOMEM;
        return (void *)-1;
    }
    top += bytes;
    return top - bytes;
}

void _exit(int status)
{
    bareprof_stop();
    exit_status = status;
    exited = 1;
    sleep_for_ever();
}

/* As the manual advises, so that the handler is sampled. */
void before_profiling(void)
{
    SCB_SHPR3 = 0x80000000;
    began_us = ended_us = 0; /* so that the link keeps them */
}

void after_main(int status)
{
    exit(status);
}

/* With no debugger, a semihosting call is a fault. It is skipped, and returns -1. */
__attribute__((used)) static void on_fault(uint32_t *frame)
{
    if (*(const uint16_t *)frame[FRAME_PC] == SEMIHOSTING_CALL) {
        frame[FRAME_PC] += 2;
        frame[FRAME_R0] = UINT32_MAX;
        return;
    }
    bareprof_fault(frame[FRAME_PC]);
    sleep_for_ever();
}

/* After an overflow the frame is lost, and the end of the heap serves as a stack. */
__attribute__((naked)) void HardFault_Handler(void)
{
    __asm__(".syntax unified\n"
            "mov r0, sp\n ldr r1, =ram_origin\n cmp r0, r1\n blo 1f\n"
            "ldr r1, =on_fault\n bx r1\n"
            "1: ldr r0, =ram_end\n mov sp, r0\n movs r0, #0\n"
            "bl bareprof_stack_overflow\n bl sleep_for_ever\n .ltorg");
}
