#include "report/places.h"

struct place place_of_row(const struct image *image, const struct profile_row *row)
{
    struct place place = {.file = NO_INDEX};
    if (row->kind != PROFILE_FUNCTION) {
        return place;
    }
    /* The first instruction may belong to an inlined function, from another file. */
    struct image_frame frames[IMAGE_MAX_INLINE_DEPTH];
    const struct image_frame *own = &frames[image_frames_at(image, row->address, frames) - 1];
    bool by_line = row->line > 0;
    place.file = by_line ? row->file : own->file;
    place.line = by_line ? row->line : own->line;
    place.path = image_file_path(image, place.file);
    return place;
}
