/* libdwarf, for the files of this folder alone. What differs between its 2021 and its 2.x
 * interface is in debug_data.c. */
#ifndef IMAGE_DEBUG_DATA_H
#define IMAGE_DEBUG_DATA_H

#include <dwarf.h>
#include <libdwarf.h>

#include "image/image.h"

/* Opened on first use, and closed with the image. NULL, with an error, if it cannot be read or the
 * file has no debug sections. Deallocate all that libdwarf returns: it keeps no list of its own. */
Dwarf_Debug image_dwarf(const struct image *image, struct error *error);

/* Sets an error that names the file, the section and the offset in it, and releases `cause`, which
 * may be NULL. Returns false. */
bool image_dwarf_failed(const struct image *image, const char *section, uint64_t offset,
                        Dwarf_Error cause, struct error *error);

/* Whether a line sequence, subprogram or frame entry describes code that the linker kept. That of
 * discarded code is left at address 0, where there may be real code too. */
bool image_kept_code(const struct image *image, uint64_t start, uint64_t end);

#endif
