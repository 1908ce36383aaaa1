/* Where a program is stored, as against where it runs. */
#ifndef IMAGE_SEGMENTS_H
#define IMAGE_SEGMENTS_H

#include "base/vector.h"
#include "image/image.h"

struct image_segment {
    uint64_t address; /* at run time */
    uint64_t size;    /* of what the file holds */
    uint64_t offset;  /* in the file */
    bool copied;      /* start-up code brings it there from another address */
};

struct image_segments {
    VECTOR(struct image_segment) list;
};

/* Adds the loaded segments, each of which lies inside the file. */
bool image_read_segments(const struct image *image, struct image_segments *segments,
                         struct error *error);

#endif
