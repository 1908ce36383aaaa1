/* Turns the runtime's control block and tables into a capture, however they were fetched. */
#ifndef CAPTURE_SNAPSHOT_H
#define CAPTURE_SNAPSHOT_H

#include "bareprof_format.h"
#include "base/buffer.h"
#include "capture/capture.h"
#include "transport/memory.h"

/* A copy of the runtime's memory. A table that was not read is empty. */
struct snapshot {
    struct bareprof_control control;
    struct buffer tables[BAREPROF_TABLE_COUNT];
};

void snapshot_free(struct snapshot *snapshot);

/* Checks sizeof(struct bareprof_control) bytes that were read at `address`. The error tells a
 * runtime that was never started from a newer one and from damage. */
bool snapshot_parse_control(const void *bytes, uint64_t address, struct bareprof_control *control,
                            struct error *error);

/* The error for data from a newer runtime. Returns false. */
bool snapshot_refuse_version(uint32_t version, struct error *error);

/* Reads the control block and every table, once. For a target that stands still, or a file. */
bool snapshot_read(struct snapshot *snapshot, const struct target_memory *memory, uint64_t address,
                   struct error *error);

/* BAREPROF_TABLE_HISTOGRAM or BAREPROF_TABLE_STACKS. */
enum bareprof_table_id snapshot_sample_table(const struct bareprof_control *control);

/* Adds the samples in one bank: `size` bytes of the sample table, all of it or a half. It takes
 * rates and task names from the snapshot, so read those after the bank. */
bool snapshot_add_samples(const struct snapshot *snapshot, const void *bank, size_t size,
                          struct capture *capture, struct error *error);

/* Adds what only grows on the target (arcs, timings) and sets the facts. Call it last, and once. */
bool snapshot_add_totals(const struct snapshot *snapshot, struct capture *capture,
                         struct error *error);

/* All of the above: both banks where the table is split, then the totals. */
bool snapshot_to_capture(const struct snapshot *snapshot, struct capture *capture,
                         struct error *error);

/* For the decoders of tables: the full address for a word of the target's, and a sample with the
 * PC, flags, context and period that the runtime's PC word and tag stand for. */
uint64_t snapshot_code_address(const struct snapshot *snapshot, uint32_t word);
bool snapshot_sample(const struct snapshot *snapshot, uint32_t pc, uint32_t tag,
                     struct capture *capture, struct capture_sample *sample, struct error *error);

#endif
