/* Format 1's table of calls differs from today's in its sketch alone. */
#ifndef CAPTURE_FORMAT1_ARCS_H
#define CAPTURE_FORMAT1_ARCS_H

#include "base/cursor.h"

/* Reads the sketch, and estimates how many different arcs were lost. */
double format1_lost_arcs(struct cursor *cursor);

#endif
