/* The emulated chip: run control and registers through QEMU's GDB stub, and memory through its
 * qtest socket, which needs no halt. The process ends when QEMU does. */
#ifndef PROBE_QEMU_H
#define PROBE_QEMU_H

#include <stdbool.h>
#include <stdint.h>

enum {
    QEMU_SP = 13,
    QEMU_PC = 15,
    QEMU_XPSR = 25
};

/* Takes two connected sockets of a QEMU that was started with -S. */
void qemu_attach(int gdb_socket, int qtest_socket);

uint32_t qemu_read(uint32_t address);
void qemu_write(uint32_t address, uint32_t value, unsigned bytes);

/* Completes the writes so far, and forgets what was read ahead. */
void qemu_end_transfer(void);

/* For a running CPU. Both return true if it has stopped at a breakpoint. */
bool qemu_stop(void);
bool qemu_hit_breakpoint(void);

/* For a stopped CPU. */
void qemu_continue(void);
void qemu_step(void);
void qemu_reset(void);
void qemu_breakpoint(uint32_t address, bool set);
uint32_t qemu_register(unsigned number);

/* The PC. `moved` says whether any register differs from the last time that this was asked. */
uint32_t qemu_pc(bool *moved);
void qemu_set_register(unsigned number, uint32_t value);

#endif
