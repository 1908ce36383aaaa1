/* Finds the runtime in a raw image of RAM. The control block's own address places the image. */
#ifndef CAPTURE_RAM_DUMP_H
#define CAPTURE_RAM_DUMP_H

#include "capture/snapshot.h"

/* Whether anything in the file starts as a control block does. */
bool ram_dump_recognize(const void *data, size_t size);

/* RAM may also hold the control block of a boot loader or of older firmware, so the one at
 * `address` is preferred. The caller checks that the one found is the ELF's. */
bool ram_dump_read(const void *data, size_t size, uint64_t address, struct snapshot *snapshot,
                   struct error *error);

#endif
