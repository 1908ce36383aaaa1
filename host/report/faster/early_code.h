/* The functions that may run before start-up code has filled RAM. */
#ifndef REPORT_FASTER_EARLY_CODE_H
#define REPORT_FASTER_EARLY_CODE_H

#include "image/image.h"

/* A flag for each of image_functions(). The caller frees them. */
bool *early_code_find(const struct image *image);

#endif
