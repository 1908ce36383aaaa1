/* Reads of the runtime's memory that can be believed. Through a probe, a read may be torn, and a
 * sleeping chip may give zeros or junk with no error. Whatever fails here is worth trying again. */
#ifndef CAPTURE_DRAIN_READ_H
#define CAPTURE_DRAIN_READ_H

#include "capture/snapshot.h"

/* `still` says that nothing on the target is changing what is read. */
bool drain_read_control(const struct target_memory *memory, uint64_t address, bool still,
                        struct bareprof_control *control, struct error *error);

/* Replaces `bytes` with memory that is not changing. */
bool drain_read_still(const struct target_memory *memory, uint64_t address, size_t size,
                      struct buffer *bytes, struct error *error);

/* Brings one of the snapshot's tables up to date, or leaves it as it was. Not for samples. */
bool drain_read_table(const struct target_memory *memory, struct snapshot *snapshot,
                      enum bareprof_table_id id, bool still, struct error *error);

uint64_t drain_table_address(const struct bareprof_control *control, enum bareprof_table_id id);

#endif
