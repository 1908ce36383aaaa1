/* What --qemu names: a bundled board, or any machine of the installed QEMU. */
#ifndef PULL_MACHINE_H
#define PULL_MACHINE_H

#include "pull/pull.h"
#include "transport/qemu.h"

/* Checks that the ELF suits the machine, and starts QEMU with `options`, of which this fills in the
 * board, the ELF, the user's arguments and the output. `board` must outlive `qemu`. */
bool machine_start(const struct pull *pull, struct qemu_options options, struct board *board,
                   struct qemu *qemu, struct error *error);

/* `type` is what QEMU calls the CPU. */
bool machine_check_cpu(const struct pull *pull, const char *type, struct error *error);

#endif
