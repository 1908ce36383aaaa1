/* The runtime's memory and its ring as the packets of bareprof_format.h. */
#ifndef BAREPROF_PACKETS_H
#define BAREPROF_PACKETS_H

#include "runtime.h"

#define BAREPROF_EVERY_TABLE ((1u << BAREPROF_TABLE_COUNT) - 1)

/* A packet but for its checksum: the words of `lead`, of which the first is the head, then `rest`.
 */
struct bareprof_parts {
    uint32_t lead[4];
    uint32_t lead_count;
    const volatile uint32_t *rest;
    uint32_t rest_count;
};

struct bareprof_sink {
    void (*put)(const struct bareprof_sink *sink, const struct bareprof_parts *packet);
    uint32_t row_words; /* the most in a packet's `rest` */
    bool skips_zeros;   /* worth the search where the link is slow */
};

/* Continues a packet's checksum. */
BAREPROF_UNTRACED uint32_t bareprof_checksum(uint32_t sum, const volatile uint32_t *words,
                                             uint32_t count);

/* The control block and the tables that have their bit in `tables`. */
BAREPROF_UNTRACED void bareprof_put_dump(const struct bareprof_sink *sink,
                                         enum bareprof_reason reason, uint32_t tables);

/* With several cores: all that any one of them holds. The running core's profile must be stopped,
 * and the other's must stand still. */
BAREPROF_UNTRACED void bareprof_put_dump_of(uint32_t core, const struct bareprof_sink *sink);

/* Empties the ring, as its reader. */
BAREPROF_UNTRACED void bareprof_put_ring(const struct bareprof_sink *sink);

#endif
