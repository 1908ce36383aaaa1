/* Decodes the runtime's stack table, and the stacks in its ring. */
#ifndef CAPTURE_STACK_TABLE_H
#define CAPTURE_STACK_TABLE_H

#include "capture/snapshot.h"

/* Adds the samples in one stack table. */
bool stack_table_decode(const struct snapshot *snapshot, const void *bytes, size_t size,
                        struct capture *capture, struct error *error);

/* Makes a sample of a BAREPROF_KIND_STACK record, in the runtime's own terms: `pc` is its PC word,
 * `context` its tag, and `period` 0. Its frames go into `raw`, with their kinds, and addresses that
 * snapshot_code_address completes. */
bool stack_record_decode(const void *payload, size_t size, struct capture *raw,
                         struct capture_sample *sample, struct error *error);

#endif
