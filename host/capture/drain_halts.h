/* Most timers run on while a probe holds the CPU, and the runtime then finds its event late. This
 * takes that time out again. */
#ifndef CAPTURE_DRAIN_HALTS_H
#define CAPTURE_DRAIN_HALTS_H

#include "capture/capture.h"

struct drain_halts {
    struct index_map by_pc;
    VECTOR(uint64_t) events; /* that the halts at each PC can have held off */
    uint64_t least_events;   /* of any one halt; 0 before the first */
};

void drain_halts_add(struct drain_halts *halts, uint64_t pc, uint64_t events);
void drain_halts_free(struct drain_halts *halts);

/* Adds `from` to a capture, less the late events that the halts explain. */
void drain_halts_remove(const struct drain_halts *halts, struct capture *from,
                        struct capture *capture);

#endif
