/* Keeps a drain's copy of the arc table up to date. The table may be large and is mostly empty, so
 * only the slots known to be taken are read again, and the rest is searched when the header shows
 * that there are more. */
#ifndef CAPTURE_DRAIN_ARCS_H
#define CAPTURE_DRAIN_ARCS_H

#include "capture/drain_state.h"

/* Both do nothing in a build without calls. The first searches a slice at most. */
bool drain_arcs_refresh(struct drain *drain, struct error *error);
bool drain_arcs_read_all(struct drain *drain, bool still, struct error *error);

/* Finds the next run of slots in use, from `*start + *size` on, or else returns false. */
bool drain_arcs_next_span(const struct drain *drain, size_t *start, size_t *size);

#endif
