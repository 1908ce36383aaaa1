/* What to put into a profile. */
#ifndef ANALYSIS_OPTIONS_H
#define ANALYSIS_OPTIONS_H

#include "analysis/profile.h"

/* Time that another profiler measured somewhere in a stretch of code, all of it in one row. */
struct profile_stretch {
    uint64_t address;
    uint32_t size; /* 0 for one instruction */
    double seconds;
    double events;
};

struct budget;

/* All zero is the default. */
struct profile_options {
    /* Time beside the capture's. */
    const struct profile_stretch *stretches;
    size_t stretch_count;

    /* Keep only the samples of these tasks and handlers, by name. An unknown name is an error that
     * lists the known ones. */
    const char *const *contexts;
    size_t context_count;

    /* The functions whose calls an exact profile's timeline is to show as regions. A region must
     * be there; a budget's name may be anything. */
    const char *const *regions;
    size_t region_count;
    const struct budget *budgets;
    size_t budget_count;

    bool one_core; /* keep only the samples of `core` */
    uint64_t core;

    bool rows_only;    /* spare the memory of `addresses` and `call_sites`, and leave them empty */
    bool timelines;    /* fill `histories`, which reads the debug data */
    bool stack_use;    /* fill `stack_uses`, which follows all of the code */
    bool mangled;      /* leave C++ names as they are */
    bool by_line;      /* a row a line; calls go to the row of the function's first line */
    bool fold_local;   /* a local function counts as part of the global one before it */
    bool static_calls; /* add an edge for each direct call in the code */

    /* Read no instructions: no overhead or idle time is set apart, and callers go unchecked. Arcs
     * that end in no function are dropped. */
    bool literal;

    /* Either may be NULL. They see rows whose names and places are set, and no numbers yet. What
     * they refuse is left out of the totals too. */
    bool (*keep_samples)(const void *user, const struct profile_row *row);
    bool (*keep_arc)(const void *user, const struct profile_row *caller,
                     const struct profile_row *callee);
    const void *user;
};

#endif
