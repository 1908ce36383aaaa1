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

/* Reads one word `count` times, in a single exchange. */
bool openocd_read_often(struct debug_link *link, uint64_t address, uint32_t *words, size_t count,
                        struct error *error);

/* Halts a running Cortex-M, reads its PC and lets it go, in a fraction of the time of OpenOCD's own
 * halt, which reads every register. There is no PC if the target turns out to have STOPPED. */
bool openocd_glimpse_pc(struct debug_link *link, uint64_t *pc, struct error *error);

struct openocd_burst {
    uint64_t start; /* the range of PCs to count; OpenOCD's bins are exact up to 256 KiB */
    uint64_t end;
    bool whole_second; /* or else one batch of 1,024 */
    const char *path;  /* of the gmon.out that it writes, if it runs on this machine */
    double timeout;
};

/* Samples DWT_PCSR with OpenOCD's `profile`, the one command that reads a word many times in one
 * transfer. `*reads` includes those outside the range. */
bool openocd_sample_burst(struct debug_link *link, const struct openocd_burst *burst,
                          uint64_t *reads, struct error *error);

#endif
