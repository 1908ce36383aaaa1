/* One decoder for each of the runtime's tables. */
#ifndef CAPTURE_TABLES_H
#define CAPTURE_TABLES_H

#include "capture/snapshot.h"

bool histogram_table_decode(const struct snapshot *snapshot, const void *bank, size_t size,
                            struct capture *capture, struct error *error);
bool arc_table_decode(const struct snapshot *snapshot, struct capture *capture,
                      struct error *error);
bool timing_table_decode(const struct snapshot *snapshot, struct capture *capture,
                         struct error *error);

/* Adds calls under the two words that the hook keys them on. */
void arc_table_add(const struct snapshot *snapshot, uint32_t sum, uint32_t caller, uint64_t calls,
                   struct capture *capture);

#endif
