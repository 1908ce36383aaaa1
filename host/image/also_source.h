/* The source lines and inlined calls of an ELF that is added to an image. */
#ifndef IMAGE_ALSO_SOURCE_H
#define IMAGE_ALSO_SOURCE_H

#include "image/image.h"

/* Reads the debug data of both, so call it while each has only its own functions. */
bool source_add_other(struct image *image, const struct image *other, struct error *error);

#endif
