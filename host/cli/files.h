/* A profile on disk: gmon.out, and the capture beside it. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "capture/capture.h"
#include "capture/gmon_format.h"
#include "image/image.h"

/* Where `path` is a symbolic link with no capture beside it, the capture is beside the file that it
 * leads to. The caller frees the result. */
char *profile_files_capture_path(const char *path);

struct gmon_target profile_files_target(const struct image *image);

/* Replaces `path` and its capture. Both are whole on the disk before either is replaced. A device
 * or a pipe gets the gmon.out alone. */
bool profile_files_save(const char *path, const struct capture *capture, const struct image *image,
                        struct error *error);

#endif
