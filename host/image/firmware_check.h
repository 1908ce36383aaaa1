/* Whether measurements belong to an ELF. Errors say what differs and what to try. */
#ifndef IMAGE_FIRMWARE_CHECK_H
#define IMAGE_FIRMWARE_CHECK_H

#include "bareprof_format.h"
#include "image/image.h"

/* Compares a started runtime's address, anchor and code checksum with the ELF's. */
bool firmware_check_control(const struct image *image, const struct bareprof_control *control,
                            struct error *error);

/* Compares a stored image_firmware_id, of which only the bits in `mask` were kept. 0 passes. */
bool firmware_check_id(const struct image *image, uint64_t id, uint64_t mask, struct error *error);

#endif
