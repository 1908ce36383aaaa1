/* The text of the firmware's source files, each read when it is first asked for. */
#ifndef REPORT_SOURCE_TEXT_H
#define REPORT_SOURCE_TEXT_H

#include "base/buffer.h"
#include "base/vector.h"
#include "image/source.h"

#define SOURCE_MAX_BYTES (256U << 20)

struct source_line {
    const char *text; /* no NUL ends it, and it holds no line end */
    size_t length;
};

struct source_text {
    bool tried;
    bool found;
    struct buffer bytes;
    VECTOR(struct source_line) lines; /* line 1 first */
};

/* Set the first two, and zero the rest. The image's lines must be loaded. */
struct source_shelf {
    const struct image *image;
    const struct source_search *search;
    struct source_text *texts;
};

/* `file` is an index for image_file_path. A file that cannot be read is not `found`. */
const struct source_text *source_shelf_get(struct source_shelf *shelf, uint32_t file);
void source_shelf_free(struct source_shelf *shelf);

/* Empty if the file has no such line. */
struct source_line source_text_line(const struct source_text *text, uint32_t line);

/* 3 if the text starts with UTF-8's byte-order mark, as Windows editors write it; else 0. */
size_t source_mark_length(const char *text, size_t length);

#endif
