/* The pieces in which a linker script can move code. An ELF does not record them: a link map names
 * them all, and without one the debug data tells of some. */
#ifndef IMAGE_INPUT_SECTIONS_H
#define IMAGE_INPUT_SECTIONS_H

#include "base/vector.h"
#include "image/image.h"

/* Only sections whose names start with .text: the rest are where their author wants them. */
struct input_section {
    uint64_t start;
    uint64_t end;
    char *pattern;     /* for a linker script; it may match other sections of the list too */
    bool whole_object; /* compiled without -ffunction-sections */
};

/* By address. Free it whether or not filling it succeeded. */
struct input_sections {
    VECTOR(struct input_section) list;
};

/* From what GNU ld or lld wrote for -Map. Fails if that is not a map of this image. */
bool input_sections_from_map(struct input_sections *out, const struct image *image,
                             const char *path, const char *text, size_t size, struct error *error);

/* `pattern` is NULL for an object whose name the image does not tell. */
bool input_sections_from_image(struct input_sections *out, const struct image *image,
                               struct error *error);

void input_sections_free(struct input_sections *sections);

#endif
