/* Describes a firmware to the plugin that counts it. */
#ifndef PULL_PLAN_H
#define PULL_PLAN_H

#include "base/buffer.h"
#include "image/image.h"
#include "pull/plan_format.h"

/* `header` gives what the image cannot: the cycle model and the times. */
void plan_encode(const struct image *image, struct plan_header header, struct buffer *bytes);

#endif
