/* A capture file of format 1: six lists in a fixed order, with no tags and no item sizes. */
#ifndef CAPTURE_FORMAT1_CAPTURE_LISTS_H
#define CAPTURE_FORMAT1_CAPTURE_LISTS_H

#include "base/cursor.h"
#include "base/error.h"
#include "capture/capture.h"

bool format1_read_capture_lists(struct cursor *cursor, struct capture *capture,
                                struct error *error);

#endif
