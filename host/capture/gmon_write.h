/* Standard GNU gmon.out files. */
#ifndef CAPTURE_GMON_WRITE_H
#define CAPTURE_GMON_WRITE_H

#include "base/buffer.h"
#include "capture/capture.h"
#include "capture/gmon_read.h"

/* `capture_id` is the capture_file_id of the file that goes beside it, or 0 for none. Equal
 * captures give equal bytes. It fails only on counts that no real run reaches. */
bool gmon_write(const struct capture *capture, struct gmon_target target, uint32_t capture_id,
                struct buffer *bytes, struct error *error);

/* The sum of any files of one dimension, at the highest of their rates. Histograms keep their bins;
 * those of one range become one. */
bool gmon_write_sum(const struct gmon_file *files, size_t file_count, struct gmon_target target,
                    struct buffer *bytes, struct error *error);

#endif
