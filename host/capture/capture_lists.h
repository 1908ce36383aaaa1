/* The lists of a capture, described so that one piece of code writes, reads and frees them all. */
#ifndef CAPTURE_CAPTURE_LISTS_H
#define CAPTURE_CAPTURE_LISTS_H

#include "capture/capture.h"

#define CAPTURE_TAG_BYTES 4

enum capture_field_kind {
    CAPTURE_FIELD_NUMBER, /* of 4 or 8 bytes */
    CAPTURE_FIELD_REAL,   /* a time or a variance, which is never negative */
    CAPTURE_FIELD_TEXT,
};

struct capture_field {
    size_t offset;
    size_t bytes; /* in the struct and in the file */
    enum capture_field_kind kind;
};

struct capture_list {
    const char *tag;
    size_t vector;    /* its offset in struct capture */
    size_t item_size; /* of the struct */
    const struct capture_field *fields;
    size_t field_count;

    /* Adds item number `index` of a file. False if it contradicts what came before it. */
    bool (*admit)(struct capture *capture, const void *item, size_t index);

    bool unordered; /* the order means nothing, so the file sorts it to be repeatable */
};

/* In the order of the file. */
extern const struct capture_list CAPTURE_LISTS[];
extern const size_t CAPTURE_LIST_COUNT;

const void *capture_list_items(const struct capture *capture, const struct capture_list *list,
                               size_t *count);

#endif
