/* A core that sleeps with interrupts masked takes them only at the unmask that follows. This finds
 * those unmasks, through any hooks, calls and returns that lie between. */
#ifndef ANALYSIS_WAKES_H
#define ANALYSIS_WAKES_H

#include "analysis/code_reader.h"

struct wake {
    uint64_t unmask;
    bool by_priority; /* it writes a priority mask, which seldom holds the timer off */
    bool in_routine;  /* it lies in a routine that other code may call to end a critical section */
};

enum wake_caller {
    WAKE_CALLER_OTHER,   /* it does not follow a sleep */
    WAKE_CALLER_SLEEPER, /* the call comes after a sleep */
    WAKE_CALLER_ROUTINE, /* it is itself in such a routine, so its own caller decides */
};

struct wakes {
    VECTOR(struct wake) list;
    struct index_map callers; /* enum wake_caller, by the address after each call or jump */
};

void wakes_find(struct code_reader *reader, struct wakes *wakes);
void wakes_free(struct wakes *wakes);

/* Of a call to a routine that unmasks. */
enum wake_caller wakes_caller(const struct wakes *wakes, uint64_t return_address);

/* Whether nothing calls the routine but after a sleep. */
bool wakes_own_routine(const struct wakes *wakes, struct code_reader *reader, uint32_t function);

#endif
