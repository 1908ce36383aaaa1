/* Access to a target's memory, whatever carries it. */
#ifndef TRANSPORT_MEMORY_H
#define TRANSPORT_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Addresses and sizes are multiples of 4. Bytes are in the target's order. A read of a running
 * target is atomic only within a word. */
struct target_memory {
    void *context;
    bool (*read)(void *context, uint64_t address, void *data, size_t size, struct error *error);

    /* NULL where the memory is a file. */
    bool (*write)(void *context, uint64_t address, const void *data, size_t size,
                  struct error *error);

    bool gives_zeros; /* a read has been caught giving zero for a word that was not */
};

#endif
