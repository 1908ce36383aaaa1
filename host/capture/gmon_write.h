/* A capture as a standard GNU gmon.out. */
#ifndef CAPTURE_GMON_WRITE_H
#define CAPTURE_GMON_WRITE_H

#include "base/buffer.h"
#include "capture/capture.h"
#include "capture/gmon_format.h"

/* `capture_id` is the capture_file_id of the file that goes beside it, or 0 for none. Equal
 * captures give equal bytes. It fails only on counts that no real run reaches. */
bool gmon_write(const struct capture *capture, struct gmon_target target, uint32_t capture_id,
                struct buffer *bytes, struct error *error);

#endif
