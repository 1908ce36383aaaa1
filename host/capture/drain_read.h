/* Reads of the runtime's memory that can be believed. Through a probe, a read may be torn, and a
 * sleeping chip may give zeros or junk with no error. Whatever fails here is worth trying again. */
#ifndef CAPTURE_DRAIN_READ_H
#define CAPTURE_DRAIN_READ_H

#include "capture/snapshot.h"

/* What a word may do as it is read. */
enum drain_motion {
    DRAIN_STEADY,
    DRAIN_GROWS,
    DRAIN_DRIFTS,
    DRAIN_IGNORED,
};
typedef enum drain_motion drain_motion_test(size_t offset);

bool drain_read_unchecked(const struct target_memory *memory, uint64_t address, void *data,
                          size_t size, struct error *error);

/* Reads again, until two reads agree on what `bytes` then holds. */
bool drain_confirm(struct target_memory *memory, uint64_t address, uint8_t *bytes, size_t size,
                   drain_motion_test *motion_at, struct error *error);

/* Replaces `result` with what two reads agree on. `motion_at` is NULL where nothing changes. */
bool drain_read(struct target_memory *memory, uint64_t address, size_t size,
                drain_motion_test *motion_at, struct buffer *result, struct error *error);

bool drain_read_control(struct target_memory *memory, uint64_t address,
                        struct bareprof_control *control, struct error *error);

/* Brings up to date, unchecked, the part of a control block that changes as a profile runs. */
bool drain_watch_control(struct target_memory *memory, uint64_t address,
                         struct bareprof_control *control, struct error *error);

/* Brings a table of a snapshot up to date, or leaves them as they were. */
bool drain_read_table(struct target_memory *memory, struct snapshot *snapshot,
                      enum bareprof_table_id id, bool still, struct error *error);

uint64_t drain_table_address(const struct bareprof_control *control, enum bareprof_table_id id);

#endif
