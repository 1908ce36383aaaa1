/* Further programs in the same memory as an image's own: a bootloader, a Secure image or a ROM. */
#ifndef IMAGE_ALSO_H
#define IMAGE_ALSO_H

#include "image/image.h"

/* Adds another ELF's functions, code and source lines. The facts, symbols, vectors and id stay
 * those of the first ELF, which also keeps any address that both use. Call it before a function's
 * index is kept anywhere. */
bool image_also(struct image *image, const char *path, struct error *error);

#endif
