/* Which functions may be entered while flash is off, and so must not call a hook that lies there.
 */
#ifndef CLI_GMONSTACKS_FLASH_OFF_H
#define CLI_GMONSTACKS_FLASH_OFF_H

#include "base/buffer.h"
#include "image/image.h"

enum flash_need {
    FLASH_ALWAYS_ON,   /* the function runs from flash itself, or the hooks do not */
    FLASH_ON_AT_ENTRY, /* it runs from RAM, and only code in flash calls it */
    FLASH_MAY_BE_OFF,
};

/* Sets `needs` to an enum flash_need for each of image_functions(). `file` is the image's. */
bool flash_off_survey(const struct image *image, const struct buffer *file, uint8_t *needs,
                      struct error *error);

#endif
