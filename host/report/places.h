/* Where a row stands in the source. Call image_load_inlines first. */
#ifndef REPORT_PLACES_H
#define REPORT_PLACES_H

#include "analysis/profile.h"
#include "image/source.h"

struct place {
    const char *path; /* NULL if unknown */
    uint32_t file;    /* NO_INDEX likewise */
    uint32_t line;    /* 0 likewise */
};

struct place place_of_row(const struct image *image, const struct profile_row *row);

#endif
