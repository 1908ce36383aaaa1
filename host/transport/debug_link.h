/* A target behind a debug server: its memory, its registers and its run control. */
#ifndef TRANSPORT_DEBUG_LINK_H
#define TRANSPORT_DEBUG_LINK_H

#include "transport/memory.h"

#define DEBUG_REPLY_SECONDS 4.0 /* a server that is silent for longer has failed */

enum debug_family {
    DEBUG_CORTEX_M,
    DEBUG_CORTEX_A,
    DEBUG_RISCV32,
    DEBUG_RISCV64,
};

enum debug_state {
    DEBUG_RUNNING,
    DEBUG_HELD,    /* halted by us, or by the server when we connected */
    DEBUG_STOPPED, /* halted by a breakpoint, a crash or another debugger */
};

struct debug_registers {
    uint64_t pc;
    uint64_t general[32]; /* ARM's r0-r15, or RISC-V's x0-x31 */
    uint32_t psp;         /* Cortex-M; 0 where the server does not show it */
};

struct debug_link;

struct debug_operations {
    /* For a running target. It ends up HELD, or STOPPED if it had halted by itself. */
    bool (*halt)(struct debug_link *link, struct error *error);

    /* Returns after `seconds`, on Ctrl-C, or as soon as the running target has STOPPED. */
    bool (*wait)(struct debug_link *link, double seconds, struct error *error);

    /* For a halted target. Without `all`, only the PC is certain to be filled in. */
    bool (*resume)(struct debug_link *link, struct error *error);
    bool (*read_registers)(struct debug_link *link, bool all, struct debug_registers *registers,
                           struct error *error);

    /* A hardware breakpoint. The target must be halted if reads need that. */
    bool (*breakpoint)(struct debug_link *link, uint64_t address, bool set, struct error *error);

    /* Lets a HELD target run, leaves a STOPPED one halted, and frees the link. */
    void (*close)(struct debug_link *link);
};

struct debug_link {
    const struct debug_operations *operations;
    struct target_memory memory;
    enum debug_family family;
    enum debug_state state;
    bool reads_need_halt;
    bool halts_on_connect; /* so that to run the target is expected of its client */
    bool emulated;         /* it is QEMU's own stub */
    bool broken;           /* the connection has failed, so there is no use in trying again */
};

#endif
