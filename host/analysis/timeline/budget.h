/* Holds the passes of a region, task or handler to a limit. */
#ifndef ANALYSIS_TIMELINE_BUDGET_H
#define ANALYSIS_TIMELINE_BUDGET_H

#include "analysis/timeline/history.h"

struct budget {
    const char *name; /* not NUL-terminated */
    size_t name_length;
    double seconds;
};

/* From best to worst. */
enum budget_verdict {
    BUDGET_KEPT,
    BUDGET_EVENTS_LOST, /* no pass is known to be over, but some were not seen */
    BUDGET_ONLY_TURNS,  /* likewise, but a task's turns on the core are not its whole work */
    BUDGET_NO_PASSES,
    BUDGET_OVER,
};

struct budget_check {
    enum budget_verdict verdict;
    uint64_t passes;
    uint64_t over;
    bool whole; /* no pass can be missing from `over` */
    bool turns;
    double longest_seconds;
};

/* "NAME=2ms", with s, ms, us or ns. The text must outlive the budget. */
bool budget_parse(const char *text, struct budget *budget, struct error *error);

bool budget_names(const struct budget *budget, const struct history_track *track);

/* Over every track of that name, on every core and in every run. A region or a function goes
 * before a task of its name. */
struct budget_check budget_check(const struct profile *profile, const struct budget *budget);

/* Over one track, with a limit in ticks. */
struct budget_check budget_check_track(const struct history *history,
                                       const struct history_track *track, uint64_t limit);

#endif
