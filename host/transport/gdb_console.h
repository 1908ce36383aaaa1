/* Semihosting as QEMU and Black Magic pass it to their GDB client. Only the console is served: the
 * firmware reaches none of the host's files. */
#ifndef TRANSPORT_GDB_CONSOLE_H
#define TRANSPORT_GDB_CONSOLE_H

#include "transport/gdb_remote.h"

/* Answers the `F` packet that was just received, which lets the target run on. With `then_halt`
 * it stops instead, as on an interrupt. */
bool gdb_console_serve(struct gdb_remote *remote,
                       void (*console)(FILE *stream, const char *data, size_t size), bool then_halt,
                       struct error *error);

#endif
