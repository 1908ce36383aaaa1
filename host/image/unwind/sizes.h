/* What the files behind frame_sizes.h share. */
#ifndef IMAGE_UNWIND_SIZES_H
#define IMAGE_UNWIND_SIZES_H

#include "image/frame_sizes.h"
#include "image/unwind/survey.h"

struct frame_sizes {
    struct code code;
    struct survey survey;
};

#endif
