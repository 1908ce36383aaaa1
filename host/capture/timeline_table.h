/* Names a decoded stream's subjects by the runtime's tables, and adds the timeline to a capture. */
#ifndef CAPTURE_TIMELINE_TABLE_H
#define CAPTURE_TIMELINE_TABLE_H

#include "capture/snapshot.h"
#include "capture/timeline_stream.h"

/* `frames` gives the capture's index for each caller that the stream's places have. `position` is
 * where the words of the ring that the stream has had end. */
bool timeline_table_decode(const struct snapshot *snapshot, const struct timeline_stream *stream,
                           const uint32_t *frames, uint32_t position, struct capture *capture,
                           struct error *error);

#endif
