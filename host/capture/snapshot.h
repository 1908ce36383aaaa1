/* A copy of the runtime's control block and tables, however they were fetched. */
#ifndef CAPTURE_SNAPSHOT_H
#define CAPTURE_SNAPSHOT_H

#include "bareprof_format.h"
#include "base/buffer.h"
#include "capture/capture.h"
#include "capture/format1/control.h"
#include "transport/memory.h"

/* A table that was not read is empty. */
struct snapshot {
    struct bareprof_control control; /* in today's layout, whatever its `version` */
    struct buffer tables[BAREPROF_TABLE_COUNT];
    struct format1_rest format1;
};

void snapshot_free(struct snapshot *snapshot);

/* Checks sizeof(struct bareprof_control) bytes of today's format that were read at `address`. The
 * error tells a runtime that was never started from another version and from damage. */
bool snapshot_parse_control(const void *bytes, uint64_t address, struct bareprof_control *control,
                            struct error *error);

/* The error for data from a newer runtime. Returns false. */
bool snapshot_refuse_version(uint32_t version, struct error *error);

/* Read the control block, of any released format, and with it every table. For a target that
 * stands still, or a file. */
bool snapshot_read_control(struct snapshot *snapshot, const struct target_memory *memory,
                           uint64_t address, struct error *error);
bool snapshot_read(struct snapshot *snapshot, const struct target_memory *memory, uint64_t address,
                   struct error *error);

/* BAREPROF_TABLE_HISTOGRAM or BAREPROF_TABLE_STACKS. */
enum bareprof_table_id snapshot_sample_table(const struct bareprof_control *control);

/* The bits of context in a tag. The layout of a histogram's entries follows from it. */
unsigned snapshot_context_bits(const struct snapshot *snapshot);

/* The capture's index for a context as the runtime numbers it. */
uint32_t snapshot_context(const struct snapshot *snapshot, uint32_t number,
                          struct capture *capture);

/* For the decoders of tables: the full address for a word of the target's, and a sample with the
 * PC, flags, context and period that the runtime's PC word and tag stand for. */
uint64_t snapshot_code_address(const struct snapshot *snapshot, uint32_t word);
bool snapshot_sample(const struct snapshot *snapshot, uint32_t pc, uint32_t tag,
                     struct capture *capture, struct capture_sample *sample, struct error *error);

#endif
