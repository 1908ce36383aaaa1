/* One decoder for each of the runtime's tables. */
#ifndef CAPTURE_TABLES_H
#define CAPTURE_TABLES_H

#include "capture/snapshot.h"

/* `expected` is the number of events in it, modulo 2^32, by which rounded counts are corrected. */
bool histogram_table_decode(const struct snapshot *snapshot, const void *table, size_t size,
                            uint32_t expected, struct capture *capture, struct error *error);
bool arc_table_decode(const struct snapshot *snapshot, struct capture *capture,
                      struct error *error);
bool timing_table_decode(const struct snapshot *snapshot, struct capture *capture,
                         struct error *error);

#endif
