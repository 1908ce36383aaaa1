/* Files. Every error starts with the path. */
#ifndef OS_FILE_H
#define OS_FILE_H

#include <stdint.h>
#include <stdio.h>

#include "base/buffer.h"

#ifdef _WIN32
#define NULL_DEVICE "NUL"
#else
#define NULL_DEVICE "/dev/null"
#endif

bool file_exists(const char *path);

/* False for a folder, a pipe or a device. */
bool file_is_regular(const char *path);

/* Whether both paths exist and name one file. */
bool file_same(const char *first, const char *second);

/* Appends a whole file, or all that a pipe gives. More than `limit` bytes are refused. */
bool file_read(const char *path, uint64_t limit, struct buffer *bytes, struct error *error);

/* file_read in steps, for a file that need not be in memory all at once. "-" is the standard input.
 * Close the reader whatever the result. */
struct file_reader {
    const char *path;
    uint64_t limit;
    uint64_t taken;
    int descriptor;
    bool ended;
};

bool file_reader_open(struct file_reader *reader, const char *path, uint64_t limit,
                      struct error *error);
void file_reader_close(struct file_reader *reader);

/* Appends at least so many bytes, or all that are left. */
bool file_reader_take(struct file_reader *reader, size_t least, struct buffer *bytes,
                      struct error *error);

/* Like file_read, but mapped where the system can, so that only what is used costs memory. No NUL
 * follows the data. A zeroed view may be closed. */
struct file_view {
    const uint8_t *data;
    size_t size;
    bool mapped;
};

bool file_view_open(struct file_view *view, const char *path, uint64_t limit, struct error *error);
void file_view_close(struct file_view *view);

/* Makes the new file `to`: a copy of `from` with `size` other bytes at `offset`. */
bool file_copy_patched(const char *from, const char *to, uint64_t offset, const void *data,
                       size_t size, struct error *error);

#endif
