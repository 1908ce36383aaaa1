/* An input as a file, for a reader that takes only a path. */
#ifndef FUZZ_SCRATCH_FILE_H
#define FUZZ_SCRATCH_FILE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct scratch_file {
    FILE *stream; /* closing it removes the file */
    char path[32];
};

static inline struct scratch_file scratch_file_of(const uint8_t *data, size_t size)
{
    struct scratch_file file = {.stream = tmpfile()};
    if (file.stream == NULL || fwrite(data, 1, size, file.stream) != size ||
        fseek(file.stream, 0, SEEK_SET) != 0) {
        abort();
    }
    snprintf(file.path, sizeof file.path, "/dev/fd/%d", fileno(file.stream));
    return file;
}

#endif
