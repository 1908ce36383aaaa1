/* Sampling a running Cortex-M through DWT_PCSR and OpenOCD. */
#ifndef PULL_PROBE_PCSR_H
#define PULL_PROBE_PCSR_H

#include "os/temporary.h"
#include "pull/probe.h"
#include "pull/probe_tally.h"

struct pcsr {
    struct probe *probe;
    bool present;
    bool bursts; /* they are many times faster than single reads, while they can be had */
    double read_seconds;
    double burst_seconds; /* of the last, or 0 */
    struct temporary_folder folder;
};

/* Sets `present`: the register is optional, and may be barred. */
bool pcsr_open(struct pcsr *pcsr, struct probe *probe, struct error *error);
void pcsr_close(struct pcsr *pcsr);

/* Reads a word at a time: once with --rate, and else for a tenth of a second. */
bool pcsr_read(struct pcsr *pcsr, struct tally *tally, struct error *error);

/* Takes a burst, if one fits in the time left. The error matters only if the link is broken. */
bool pcsr_burst(struct pcsr *pcsr, double seconds_left, struct tally *tally, struct error *error);

#endif
