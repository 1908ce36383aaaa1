/* A debug link through a GDB server, which reads a target only while it is halted. */
#ifndef TRANSPORT_GDB_H
#define TRANSPORT_GDB_H

#include "transport/debug_link.h"
#include "transport/server_address.h"

#define GDB_PORT 3333

/* The target is HELD, or STOPPED if the server shows that it was halted before we came. `console`
 * gets what the firmware prints by semihosting, where the server leaves that to its client. */
struct debug_link *gdb_connect(const struct server_address *address, enum debug_family family,
                               void (*console)(FILE *stream, const char *data, size_t size),
                               struct error *error);

#endif
