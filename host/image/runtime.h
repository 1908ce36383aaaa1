/* The runtime's variables in an ELF. A build for several cores has an array of each. */
#ifndef IMAGE_RUNTIME_H
#define IMAGE_RUNTIME_H

#include "image/image.h"

/* The cores that the runtime was built for; 0 if the ELF has no runtime. */
uint32_t runtime_cores(const struct image *image);

/* One core's copy of a variable, by the name that it has in a build for one core. */
bool runtime_variable(const struct image *image, const char *name, uint32_t core,
                      struct image_symbol *variable);

#endif
