/* A capture as the bytes of gmon.out.capture. docs/formats.md gives the layout. */
#ifndef CAPTURE_CAPTURE_FILE_H
#define CAPTURE_CAPTURE_FILE_H

#include "base/buffer.h"
#include "capture/capture.h"

/* Equal captures give equal bytes, in whatever order their samples and arcs were added. */
void capture_file_encode(const struct capture *capture, struct buffer *bytes);

bool capture_file_recognize(const void *data, size_t size);

/* Fills an initialised, empty capture. Errors give the offset; the caller adds the file's name. */
bool capture_file_decode(const void *data, size_t size, struct capture *capture,
                         struct error *error);

/* The file's checksum, by which a gmon.out names the capture that belongs to it. */
uint32_t capture_file_id(const void *data, size_t size);

#endif
