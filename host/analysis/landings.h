/* The instructions at which an interrupt lands that has had to wait: for the core to wake, or for
 * interrupts to be unmasked. A chip may run two more instructions after an unmask. */
#ifndef ANALYSIS_LANDINGS_H
#define ANALYSIS_LANDINGS_H

#include "analysis/wakes.h"

enum landing_flag {
    LANDING_SLEEP = 1,        /* at a sleep, or just after it */
    LANDING_UNMASK = 2,       /* after an unmask of the firmware's */
    LANDING_PROFILER = 4,     /* after one of the runtime's */
    LANDING_WAKE = 8,         /* after the unmask that ends a masked sleep */
    LANDING_SHARED_WAKE = 16, /* the same, in a routine that ends critical sections too */
    LANDING_RARE = 32, /* with either: it runs about once a sleep, so it has no time of its own */
    LANDING_POLL = 64, /* in a short loop that only sleeps and checks whether to go on */
    LANDING_DIRECT_WAKE = 128, /* after an unmask that follows a sleep with no long hook between */
};

struct landings {
    struct wakes wakes;
    struct index_map places; /* by address, in `flags` */
    VECTOR(uint8_t) flags;
};

/* Without `by_interrupt`, only sleeps are marked: a probe samples masked code as it does any. */
void landings_find(struct code_reader *reader, bool by_interrupt, struct landings *landings);

/* Marks the loop around a sleep, if it is one that only polls. Where the sleep ends at once, as
 * QEMU's wfe always does, the waiting is spread over that loop. */
void landings_add_poll(struct code_reader *reader, uint64_t sleep, struct landings *landings);

void landings_free(struct landings *landings);

/* enum landing_flag */
unsigned landings_at(const struct landings *landings, uint64_t pc);

#endif
