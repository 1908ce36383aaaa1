/* Samples that the host takes at a pace which is known only afterwards. */
#ifndef PULL_PROBE_TALLY_H
#define PULL_PROBE_TALLY_H

#include "capture/capture.h"

struct tally {
    struct capture samples;
    uint64_t taken;
    uint64_t unanswered; /* attempts that gave no PC; their time is left out */
    double seconds;
};

void tally_add(struct tally *tally, uint64_t pc, uint32_t caller, uint64_t count);

/* Adds the samples to a capture, at their measured rate. */
void tally_publish(const struct tally *tally, struct capture *capture);

#endif
