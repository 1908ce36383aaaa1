#include "analysis/strata.h"

#include "base/memory.h"

/* Where a stretch starts or ends within a period, that period's sample is in it with a chance p
 * that is spread evenly, which gives a mean variance p(1 - p) of 1/6. A lone sample, or a lone gap,
 * may instead be a short burst that was hit by luck: with its two ends it gets the variance 1. */
#define EDGE_VARIANCE (1.0 / 6)
#define LONE_VARIANCE (1 - 2 * EDGE_VARIANCE)

/* How far the profiler's own time may be misjudged, as a part of it. */
#define OVERHEAD_ERROR 0.1

/* How far idle time may be, as a part of the run: the code around a masked sleep counts as idle. */
#define IDLE_ERROR 0.003

struct tally {
    double events;
    double variance;
};

/* The last tally is for time that is in no share. */
static struct tally *tally_of(struct tally *tallies, size_t rows, const struct strata_run *run)
{
    return &tallies[run->row != NO_INDEX ? run->row : rows];
}

static size_t join_runs(struct strata_run *runs, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && runs[kept - 1].row == runs[i].row && runs[kept - 1].events > 0 &&
            runs[i].events > 0) {
            runs[kept - 1].events += runs[i].events;
        } else {
            runs[kept++] = runs[i];
        }
    }
    return kept;
}

static struct tally *tally_runs(size_t rows, const struct strata_run *runs, size_t count)
{
    struct tally *tallies = memory_allocate(rows + 1, sizeof *tallies);
    for (size_t i = 0; i < count; i++) {
        if (runs[i].events == 0) {
            continue;
        }
        struct tally *own = tally_of(tallies, rows, &runs[i]);
        own->events += runs[i].events;
        own->variance += 2 * EDGE_VARIANCE;
        if (runs[i].events == 1) {
            own->variance += LONE_VARIANCE;
            if (i > 0 && i + 1 < count && runs[i - 1].row == runs[i + 1].row &&
                runs[i - 1].events > 0 && runs[i + 1].events > 0) {
                tally_of(tallies, rows, &runs[i - 1])->variance += LONE_VARIANCE;
            }
        }
    }
    return tallies;
}

double *strata_variance_ratios(const struct profile *profile, struct strata_run *runs, size_t count)
{
    const struct profile_summary *summary = &profile->summary;
    size_t rows = profile->rows.count;
    struct tally *tallies = tally_runs(rows, runs, join_runs(runs, count));
    double unordered = summary->firmware_events;
    for (size_t i = 0; i < rows; i++) {
        unordered -= tallies[i].events;
    }
    double doubt = OVERHEAD_ERROR * summary->overhead_seconds / summary->seconds;
    double *ratios = memory_allocate(rows, sizeof *ratios);
    for (size_t i = 0; i < rows; i++) {
        double events = profile->rows.items[i].events;
        double share = events / summary->firmware_events;
        double binomial = events * (1 - share);
        double rest = MAX(events - tallies[i].events, 0);
        double bias = doubt * MIN(events, summary->firmware_events - events);
        bias +=
            profile->rows.items[i].kind == PROFILE_IDLE ? IDLE_ERROR * summary->firmware_events : 0;
        double variance = tallies[i].variance + share * share * tallies[rows].variance +
                          (rest < unordered ? rest * (1 - rest / unordered) : 0) + bias * bias;
        ratios[i] = tallies[i].events > 0 && variance < binomial ? variance / binomial : 1;
    }
    free(tallies);
    return ratios;
}
