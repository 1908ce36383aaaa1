#include "analysis/timeline/figures.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"

/* Work is periodic if most of its intervals lie near their median. */
#define FEWEST_INTERVALS 4U
#define NEAR_MEDIAN 0.2
#define MOST_INTERVALS 0.8

typedef VECTOR(uint64_t) tick_list;

/* Empties the list. */
static struct history_spread spread_of(tick_list *ticks)
{
    struct history_spread spread = {.count = ticks->count};
    if (ticks->count > 0) {
        VECTOR_SORT_BY_KEY(*ticks);
        VECTOR_FOR_EACH (const uint64_t, each, *ticks) {
            spread.mean += (double)*each;
        }
        spread.mean /= (double)ticks->count;
        spread.minimum = ticks->items[0];
        spread.p99 = ticks->items[(ticks->count * 99 + 99) / 100 - 1];
        spread.maximum = ticks->items[ticks->count - 1];
    }
    ticks->count = 0;
    return spread;
}

static void add_interval(const struct history *history, tick_list *intervals, uint64_t from,
                         uint64_t to)
{
    size_t gaps_before = from > 0 ? VECTOR_COUNT_UP_TO(history->gaps, from - 1) : 0;
    if (gaps_before == history->gaps.count || history->gaps.items[gaps_before].start >= to) {
        VECTOR_PUSH(*intervals, to - from);
    }
}

/* Empties the list. */
static void find_period(struct history_track *track, tick_list *intervals)
{
    size_t count = intervals->count;
    if (count >= FEWEST_INTERVALS) {
        VECTOR_SORT_BY_KEY(*intervals);
        uint64_t median = intervals->items[count / 2];
        double sum = 0;
        double near = 0;
        VECTOR_FOR_EACH (const uint64_t, each, *intervals) {
            if (fabs((double)*each - (double)median) <= NEAR_MEDIAN * (double)median) {
                sum += (double)*each;
                near++;
            }
        }
        if (median > 0 && near >= MOST_INTERVALS * (double)count) {
            track->period = sum / near;
            track->jitter = MAX(track->period - (double)intervals->items[0],
                                (double)intervals->items[count - 1] - track->period);
        }
    }
    intervals->count = 0;
}

static void measure_track(const struct history *history, struct history_track *track,
                          tick_list *ticks)
{
    /* Passes are noted as they end, which is another order only where they overlap. */
    for (size_t i = 1; i < track->passes.count; i++) {
        if (track->passes.items[i].start < track->passes.items[i - 1].start) {
            VECTOR_SORT_BY_KEY(track->passes);
        }
    }
    VECTOR_FOR_EACH (const struct history_pass, pass, track->passes) {
        VECTOR_PUSH(*ticks, history_elapsed(pass));
    }
    track->elapsed = spread_of(ticks);

    uint64_t longest = 0;
    VECTOR_FOR_EACH (const struct history_wait, wait, track->waits) {
        if (wait->resumed != HISTORY_NEVER) {
            VECTOR_PUSH(*ticks, wait->resumed - wait->ready);
            if (ticks->count == 1 || wait->resumed - wait->ready > longest) {
                longest = wait->resumed - wait->ready;
                track->longest_latency_at = wait->ready;
            }
        }
    }
    track->latency = spread_of(ticks);

    bool turns = history->turns && track->kind == HISTORY_TASK;
    for (size_t i = 1; !turns && i < track->passes.count; i++) {
        add_interval(history, ticks, track->passes.items[i - 1].start,
                     track->passes.items[i].start);
    }
    for (size_t i = 1; i < track->marks.count; i++) {
        add_interval(history, ticks, track->marks.items[i - 1].time, track->marks.items[i].time);
    }
    find_period(track, ticks);
}

static void share_out_core(struct history *history, uint32_t idle_row)
{
    bool sleeps_told = false;
    VECTOR_FOR_EACH (const struct history_run, run, history->runs) {
        if (run->track != NO_INDEX) {
            uint64_t ticks = history_run_end(history, run) - run->start;
            history->known += ticks;
            history->tracks.items[run->track].running += ticks;
            bool told = run->asleep && history->every_sleep;
            history->tracks.items[run->track].idle += told ? ticks : 0;
            sleeps_told |= told;
        }
    }
    struct index_map tracks = {0};
    for (uint32_t i = 0; i < history->tracks.count; i++) {
        index_map_intern(&tracks, history->tracks.items[i].context, 0, i);
    }
    VECTOR_FOR_EACH (const struct history_sample, sample, history->samples) {
        const struct history_place *place = &history->places.items[sample->place];
        uint32_t index = !sleeps_told && place->row == idle_row
                             ? index_map_find(&tracks, place->context, 0)
                             : NO_INDEX;
        if (index != NO_INDEX) {
            struct history_track *track = &history->tracks.items[index];
            track->idle = MIN(track->idle + sample->ticks, track->running);
        }
    }
    index_map_free(&tracks);
}

struct rank {
    uint64_t key;
    uint32_t track;
};

static void rank_tracks(struct history *history)
{
    VECTOR(struct rank) ranks = {0};
    for (uint32_t i = 0; i < history->tracks.count; i++) {
        const struct history_track *track = &history->tracks.items[i];
        bool used = track->passes.count + track->cut.count + track->marks.count > 0 ||
                    track->values.count + track->waits.count > 0 || track->running > 0 ||
                    track->counted_passes > 0;
        if (used) {
            VECTOR_PUSH(ranks, (struct rank){~track->elapsed.maximum, i});
        }
    }
    VECTOR_SORT_BY_KEY(ranks);
    VECTOR_FOR_EACH (struct rank, rank, ranks) {
        const struct history_track *track = &history->tracks.items[rank->track];
        bool over = track->budget > 0 && track->elapsed.maximum > track->budget;
        rank->key = over ? 0 : 1 + 2 * track->kind + track->profiler;
    }
    VECTOR_SORT_BY_KEY(ranks);
    VECTOR_FOR_EACH (const struct rank, rank, ranks) {
        VECTOR_PUSH(history->ranking, rank->track);
    }
    VECTOR_FREE(ranks);
}

void history_add_figures(struct history *history, uint32_t idle_row)
{
    tick_list ticks = {0};
    VECTOR_FOR_EACH (struct history_track, track, history->tracks) {
        measure_track(history, track, &ticks);
    }
    VECTOR_FREE(ticks);
    share_out_core(history, idle_row);
    rank_tracks(history);
}
