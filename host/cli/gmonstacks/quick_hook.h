/* The call hook of Cortex-M has a quick way, which target/arch/arm/mcount.S explains. It is
 * shut until this has seen that the firmware does nothing that would make it unsafe. */
#ifndef CLI_GMONSTACKS_QUICK_HOOK_H
#define CLI_GMONSTACKS_QUICK_HOOK_H

#include "base/buffer.h"
#include "image/image.h"

/* Says whether it changed `file`, which is the image's. */
bool quick_hook_open(const struct image *image, struct buffer *file);

#endif
