/* Atomic replacement: a file holds its old contents or its new, whatever happens in between. A
 * symbolic link is followed, and a device or pipe is written in place. Errors start with the path.
 */
#ifndef OS_REPLACE_H
#define OS_REPLACE_H

#include <stdio.h>

#include "base/error.h"

bool file_replace(const char *path, const void *data, size_t size, struct error *error);

/* The file that a write to `path` would reach, which need not exist yet. The caller frees it. */
char *file_follow_links(const char *path);

/* file_replace in steps: write to `stream`, in binary mode, with no need to check each write. */
struct draft {
    FILE *stream;
    char *path;
    char *temporary; /* NULL when writing in place */
};

bool draft_open(struct draft *draft, const char *path, struct error *error);

/* Checks that `path` can be replaced, and keeps `wanted` bytes of its disk, or as many as are free,
 * until draft_discard. Fewer than `least` are a failure. Discard `room` whatever the result. */
bool draft_reserve(struct draft *room, const char *path, size_t least, size_t wanted,
                   struct error *error);

/* Puts the data on the disk and closes the stream, so that only the rename is left to fail. */
bool draft_finish(struct draft *draft, struct error *error);

/* Finishes if need be, and replaces the file. The draft is released either way. */
bool draft_commit(struct draft *draft, struct error *error);

/* Harmless on a draft that is zeroed, failed to open or was committed. */
void draft_discard(struct draft *draft);

#endif
