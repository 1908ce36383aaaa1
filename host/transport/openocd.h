/* A debug link through OpenOCD's Tcl port, which reads a Cortex-M as it runs. */
#ifndef TRANSPORT_OPENOCD_H
#define TRANSPORT_OPENOCD_H

#include "transport/debug_link.h"
#include "transport/server_address.h"

#define OPENOCD_TCL_PORT 6666

/* Takes OpenOCD's current target, in the state that it has. */
struct debug_link *openocd_connect(const struct server_address *address, enum debug_family family,
                                   struct error *error);

/* Programs an ELF, or loads it where OpenOCD knows of no flash. The target is then HELD at reset.
 */
bool openocd_flash(struct debug_link *link, const char *path, struct error *error);

#endif
