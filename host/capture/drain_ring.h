/* Empties a running target's ring through a probe. */
#ifndef CAPTURE_DRAIN_RING_H
#define CAPTURE_DRAIN_RING_H

#include "capture/drain_state.h"

/* Reads the ring into the window, up to the position `end`. It writes nothing. */
bool drain_ring_read(struct drain *drain, uint32_t end, struct error *error);

#endif
