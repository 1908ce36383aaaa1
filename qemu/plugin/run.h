/* One counted run: its time, its cores, its checkpoints and its end. */
#ifndef PLUGIN_RUN_H
#define PLUGIN_RUN_H

#include "machine.h"

/* QEMU 10.0 gives a block's callback the number of the core that first ran the block, so that is
 * only a "slot". */
struct run_cores {
    uint64_t *executed;                /* where QEMU counts how far a block has got */
    void *const *running;              /* differs from core to core, if QEMU shows that */
    unsigned (*number)(unsigned slot); /* of the running core */
};

bool run_start(const char *folder, struct run_cores cores, struct error *error);

/* QEMU's callback before each block. */
void run_on_block(unsigned slot, void *block);

/* Writes the result, the first time that it is called. */
void run_finish(void);

/* The same, when QEMU aborts because the CPU has locked up. */
void run_abort(void);

/* Ends QEMU. */
_Noreturn void run_fault(enum capture_fault_kind kind, uint64_t pc, uint64_t target);

#endif
