#include "analysis/diff.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/string_map.h"

#define ROUNDING 1e-12 /* of a figure, which is no change */

/* One run, on the scale of the comparison. */
struct run {
    const struct profile *profile;
    double scale;
    double sampled; /* the seconds that were shared out by samples */
    double step;    /* the seconds of one timer event; 0 if nothing was left to chance */
};

/* How many standard deviations are exceeded, either way, with this probability. */
static double normal_limit(double probability)
{
    double low = 0;
    double high = 10;
    while (high - low > 1e-6) {
        double middle = (low + high) / 2;
        *(erfc(middle / sqrt(2)) > probability ? &low : &high) = middle;
    }
    return high;
}

static uint64_t count_of(const struct profile *profile, const char *name)
{
    VECTOR_FOR_EACH (const struct profile_row, row, profile->rows) {
        if (row->calls > 0 && strcmp(row->name, name) == 0) {
            return row->calls;
        }
    }
    VECTOR_FOR_EACH (const struct profile_timing, timing, profile->timings) {
        if (strcmp(timing->name, name) == 0) {
            return timing->hits;
        }
    }
    return 0;
}

static bool find_scale(struct diff *diff, enum diff_side side, struct error *error)
{
    const struct profile *profile = diff->profiles[side];
    const struct profile_summary *summary = &profile->summary;
    const char *path = image_facts(profile->image)->path;
    if (summary->events <= 0 || summary->seconds <= 0) {
        return error_set(error,
                         "the profile of %s has no samples, so there is no time to compare; run it "
                         "for longer or raise the rate",
                         path);
    }
    if (summary->facts.features & CAPTURE_FAULTED) {
        return error_set(error, "the run of %s ended in a fault, so its time cannot be compared",
                         path);
    }
    double units = diff->basis == DIFF_PER_SECOND ? summary->seconds : 1;
    if (diff->basis == DIFF_PER_CALL) {
        units = (double)count_of(profile, diff->unit);
        if (units == 0 || summary->facts.lost_calls > 0) {
            return error_set(
                error,
                "the profile of %s has no exact count of '%s'; --per takes run, second, "
                "or a function or region that --exact, CALLS or TIMING counted without losses",
                path, diff->unit);
        }
    }
    diff->scales[side] = 1 / units;
    return true;
}

static struct run run_of(const struct diff *diff, enum diff_side side)
{
    const struct profile *profile = diff->profiles[side];
    double scale = diff->scales[side];
    double sampled = (profile->summary.seconds - profile->summary.handler_seconds) * scale;
    return (struct run){profile, scale, sampled,
                        profile_is_exact(profile) ? 0 : sampled / profile->summary.events};
}

static double cost_of(const struct diff *diff, enum diff_side side, struct profile_work work)
{
    return (double)(diff->measure == DIFF_CYCLES ? work.cycles : work.instructions) *
           diff->scales[side];
}

double diff_cost_with_callees(const struct diff *diff, enum diff_side side, uint32_t row)
{
    const struct profile *profile = diff->profiles[side];
    return diff->measure == DIFF_SECONDS ? profile->rows.items[row].total * diff->scales[side]
                                         : cost_of(diff, side, profile->counts.items[row].total);
}

/* Of `seconds` in this run: binomial, and one event more or less at the ends of the run. */
static double sampling_variance(const struct run *run, double seconds)
{
    return run->step * (seconds * fmax(0, 1 - seconds / run->sampled) + run->step);
}

/* What a full sample table added to the row's time. */
static double merging_variance(const struct run *run, const struct profile_row *row)
{
    const struct profile_summary *summary = &run->profile->summary;
    if (row->self <= 0 || run->step == 0) {
        return 0;
    }
    double extra = row->variance - row->share * (1 - row->share) / summary->firmware_events;
    return fmax(0, extra) * pow(summary->firmware_seconds * run->scale, 2);
}

/* Without the address that tells namesakes apart, which differs between builds. */
static size_t stable_length(const char *name)
{
    const char *address = strstr(name, " (0x");
    return address != NULL ? (size_t)(address - name) : strlen(name);
}

static void add_rows(struct diff *diff, enum diff_side side)
{
    struct run run = run_of(diff, side);
    const struct profile *profile = diff->profiles[side];
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *from = &profile->rows.items[*index];
        struct diff_row row = {0};
        row.seconds[side] = from->self * run.scale;
        row.cost[side] = diff->measure == DIFF_SECONDS
                             ? row.seconds[side]
                             : cost_of(diff, side, profile->counts.items[*index].busy);
        row.variance[side] = merging_variance(&run, from);
        row.calls[side] =
            diff->has_calls ? (double)(from->calls + from->self_calls) * run.scale : 0;
        if (from->kind == PROFILE_IDLE) {
            diff->total.variance[side] += row.variance[side];
        } else if (row.seconds[side] > 0 || row.calls[side] > 0) {
            row.name = string_copy_length(from->name, stable_length(from->name));
            diff->total.seconds[side] += row.seconds[side];
            diff->total.cost[side] += row.cost[side];
            diff->total.calls[side] += row.calls[side];
            VECTOR_PUSH(diff->rows, row);
        }
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct diff_row *)left)->name, ((const struct diff_row *)right)->name);
}

static void join_namesakes(struct diff *diff)
{
    VECTOR_SORT(diff->rows, compare_names);
    size_t kept = 0;
    VECTOR_FOR_EACH (struct diff_row, row, diff->rows) {
        if (kept == 0 || compare_names(&diff->rows.items[kept - 1], row) != 0) {
            diff->rows.items[kept++] = *row;
            continue;
        }
        struct diff_row *same = &diff->rows.items[kept - 1];
        for (size_t side = 0; side < DIFF_SIDES; side++) {
            same->seconds[side] += row->seconds[side];
            same->cost[side] += row->cost[side];
            same->variance[side] += row->variance[side];
            same->calls[side] += row->calls[side];
        }
        free(row->name);
    }
    diff->rows.count = kept;
}

static void mark_new_functions(struct diff *diff)
{
    struct string_map old_names = {0};
    VECTOR_FOR_EACH (const struct profile_row, row, diff->profiles[DIFF_OLD]->rows) {
        string_map_intern(&old_names, row->name, stable_length(row->name), 0);
    }
    VECTOR_FOR_EACH (struct diff_row, row, diff->rows) {
        row->is_new = string_map_find(&old_names, row->name, strlen(row->name)) == NO_INDEX;
    }
    string_map_free(&old_names);
}

static void judge(const struct diff *diff, double deviations, struct diff_row *row)
{
    const struct run runs[] = {run_of(diff, DIFF_OLD), run_of(diff, DIFF_NEW)};
    double variance = 0;
    double calls_variance = 0;
    for (size_t side = 0; side < DIFF_SIDES; side++) {
        /* A run with few samples may have missed the function by chance, so its noise is also
         * worked out for the time that the other run saw. */
        row->variance[side] += fmax(sampling_variance(&runs[side], row->seconds[side]),
                                    runs[side].step > 1.5 * runs[!side].step
                                        ? sampling_variance(&runs[side], row->seconds[!side])
                                        : 0);
        variance += row->variance[side];
        calls_variance += row->calls[side] * runs[side].scale;
    }
    row->change = row->cost[DIFF_NEW] - row->cost[DIFF_OLD];
    row->noise = deviations * sqrt(variance);
    row->time_changed = fabs(row->change) > fmax(row->noise, ROUNDING * row->cost[DIFF_OLD]);
    row->change = row->time_changed || row->noise > 0 ? row->change : 0;

    /* Counts are exact, but a run that is cut off anywhere holds a few more or less. */
    double calls_noise = diff->basis == DIFF_PER_RUN ? 0 : deviations * sqrt(calls_variance);
    row->calls_changed = fabs(row->calls[DIFF_NEW] - row->calls[DIFF_OLD]) > calls_noise;
}

void diff_judge(const struct diff *diff, bool sampled, struct diff_row *row)
{
    judge(diff, sampled ? normal_limit(DIFF_FALSE_ALARM) : 0, row);
}

static int compare_changes(const void *left, const void *right)
{
    const struct diff_row *a = left;
    const struct diff_row *b = right;
    if (a->time_changed != b->time_changed) {
        return COMPARE(b->time_changed, a->time_changed);
    }
    if (!a->time_changed && a->calls_changed != b->calls_changed) {
        return COMPARE(b->calls_changed, a->calls_changed);
    }
    int by_size = COMPARE(fabs(b->change), fabs(a->change));
    return by_size != 0 ? by_size : compare_names(a, b);
}

static enum diff_basis choose_basis(const struct diff *diff, const char *per)
{
    if (per == NULL) {
        uint64_t shared = diff->profiles[DIFF_OLD]->summary.facts.features &
                          diff->profiles[DIFF_NEW]->summary.facts.features;
        return shared & CAPTURE_STOPPED ? DIFF_PER_SECOND : DIFF_PER_RUN;
    }
    if (strcmp(per, "run") == 0) {
        return DIFF_PER_RUN;
    }
    return strcmp(per, "second") == 0 ? DIFF_PER_SECOND : DIFF_PER_CALL;
}

static enum diff_measure choose_measure(const struct profile *older, const struct profile *newer)
{
    if (!profile_is_exact(older) || !profile_is_exact(newer)) {
        return DIFF_SECONDS;
    }
    bool same_core = older->summary.facts.cycle_model == newer->summary.facts.cycle_model;
    return same_core && profile_has_cycles(older) ? DIFF_CYCLES : DIFF_INSTRUCTIONS;
}

static double headroom_of(const struct diff *diff)
{
    const struct profile_summary *older = &diff->profiles[DIFF_OLD]->summary;
    double busy = older->firmware_seconds - older->idle_seconds;
    if (diff->basis != DIFF_PER_SECOND || busy <= 0) {
        return INFINITY;
    }
    return fmax(0, (older->seconds - older->overhead_seconds) / busy - 1);
}

bool diff_build(const struct profile *older, const struct profile *newer, const char *per,
                struct diff *diff, struct error *error)
{
    *diff = (struct diff){.profiles = {older, newer}, .unit = per};
    diff->basis = choose_basis(diff, per);
    diff->measure = choose_measure(older, newer);
    diff->has_calls = older->summary.calls > 0 && newer->summary.calls > 0;
    diff->headroom = headroom_of(diff);

    for (enum diff_side side = 0; side < DIFF_SIDES; side++) {
        if (!find_scale(diff, side, error)) {
            return false;
        }
        add_rows(diff, side);
    }
    join_namesakes(diff);
    mark_new_functions(diff);
    diff_judge(diff, true, &diff->total);

    /* Among many functions some stray far by chance, so each must pass a stricter test
     * (Bonferroni). */
    double deviations = normal_limit(DIFF_FALSE_ALARM / (double)MAX(diff->rows.count, 1));
    VECTOR_FOR_EACH (struct diff_row, row, diff->rows) {
        judge(diff, deviations, row);
    }
    VECTOR_SORT(diff->rows, compare_changes);
    return true;
}

void diff_free(struct diff *diff)
{
    VECTOR_FOR_EACH (struct diff_row, row, diff->rows) {
        free(row->name);
    }
    VECTOR_FREE(diff->rows);
}

const struct diff_row *diff_culprit(const struct diff *diff)
{
    const struct diff_row *worst = NULL;
    VECTOR_FOR_EACH (const struct diff_row, row, diff->rows) {
        if (row->change > 0 && (worst == NULL || (row->time_changed == worst->time_changed &&
                                                  row->change > worst->change))) {
            worst = row;
        }
    }
    return worst;
}
