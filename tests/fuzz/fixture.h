/* The firmware of a fixture, for inputs that mean something only beside an ELF. */
#ifndef FUZZ_FIXTURE_H
#define FUZZ_FIXTURE_H

#include <stdlib.h>

#include "image/source.h"

static inline const struct image *fixture_image(void)
{
    static struct image *image;
    struct error error;
    if (image == NULL &&
        ((image = image_open(FIXTURE_ELF, &error)) == NULL || !image_load_inlines(image, &error))) {
        abort();
    }
    return image;
}

#endif
