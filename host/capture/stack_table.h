/* Decodes the runtime's stack table, and the stacks that it sends when that is full. */
#ifndef CAPTURE_STACK_TABLE_H
#define CAPTURE_STACK_TABLE_H

#include "capture/snapshot.h"

/* Adds the samples in one bank. */
bool stack_table_decode(const struct snapshot *snapshot, const void *bank, size_t size,
                        struct capture *capture, struct error *error);

/* Adds the payload of a BAREPROF_RECORD_STACK to a capture in the runtime's own terms: a sample's
 * `pc` is its PC word, with BAREPROF_PC_MASKED, `context` its tag, and `period` 0. Frames have
 * their kinds, and addresses that snapshot_code_address completes. */
bool stack_record_decode(const void *payload, size_t size, struct capture *raw,
                         struct error *error);

#endif
