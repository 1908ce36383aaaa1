/* The sections of a capture file: each is a tag, the size of an item, a count, and the items. */
#ifndef CAPTURE_CAPTURE_SECTIONS_H
#define CAPTURE_CAPTURE_SECTIONS_H

#include "base/buffer.h"
#include "base/cursor.h"
#include "capture/capture.h"

void capture_sections_write(const struct capture *capture, struct buffer *bytes);

/* Reads to the end of the cursor. Kinds and fields that a later version added are skipped. */
bool capture_sections_read(struct cursor *cursor, struct capture *capture, struct error *error);

/* Reads the count and the items of one section. */
bool capture_section_read(struct cursor *cursor, const char *tag, size_t item_bytes,
                          struct capture *capture, struct error *error);

#endif
