/* Code that goes by several names: functions that a compiler or linker folded into one because they
 * were the same, and overlays that run at one address. No profile can tell them apart. */
#ifndef IMAGE_FOLDED_H
#define IMAGE_FOLDED_H

#include "base/vector.h"
#include "image/image.h"

struct image_alias {
    uint64_t function; /* in image_functions(); wide because it is the key for sorting */
    const char *name;  /* as in the symbol table */
};

typedef VECTOR(struct image_alias) image_alias_list;

/* By function, and without the function's own name. The caller frees the list. */
image_alias_list image_aliases(const struct image *image);

#endif
