/* The runtime's memory as the checksummed records of bareprof_format.h. */
#ifndef BAREPROF_RECORDS_H
#define BAREPROF_RECORDS_H

#include "runtime.h"

/* A record with at most this many words after its first reaches the sink in one piece. */
#define BAREPROF_SHORT_RECORD 12u

struct bareprof_sink {
    void (*put)(const struct bareprof_sink *sink, const volatile uint32_t *words, uint32_t count);
    uint32_t row_words; /* the most memory in one record; zeros between records are left out */
};

/* The payload is `first`, then the `count` words of `rest`. */
BAREPROF_UNTRACED void bareprof_put_record(const struct bareprof_sink *sink, uint32_t kind,
                                           uint32_t first, const volatile uint32_t *rest,
                                           uint32_t count);

/* A whole dump. The profile must stand still. */
BAREPROF_UNTRACED void bareprof_put_dump(const struct bareprof_sink *sink);

#endif
