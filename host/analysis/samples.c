#include "analysis/samples.h"

#include "analysis/addresses.h"
#include "analysis/hidden_hooks.h"
#include "analysis/idle_tasks.h"
#include "analysis/intervals.h"
#include "analysis/load.h"
#include "analysis/strata.h"
#include "analysis/suspects.h"
#include "analysis/verdicts.h"
#include "bareprof_format.h"
#include "base/memory.h"
#include "base/sort.h"

#define MOST_IN_HANDLER 0.99

/* A sample of the capture, or a stretch, and where it belongs. */
struct piece {
    struct kept_sample kept;
    double merge_variance;
    uint32_t size; /* of a stretch */
    uint8_t verdict;
    bool idle;
    bool held_off; /* the timer's handler did not run for each of these events */
    bool merged;
};

struct charging {
    struct builder *builder;
    struct core_tally *tallies;
    double heavy_events;   /* the most that an entry takes in from the other PCs of its line */
    double squared_weight; /* the sum over events of their seconds squared */
};

static uint32_t row_of_code(const struct profile *profile, uint64_t address)
{
    uint32_t row = profile_row_at(profile, address);
    return row != NO_INDEX ? row : profile_pseudo_row(profile, PROFILE_OUTSIDE);
}

/* The handlers did not run below the stack that was sampled, nor in its task. */
static void give_to_suspects(const struct builder *builder, struct piece *piece)
{
    const struct suspects *suspects = suspects_of(builder, piece->kept.context);
    bool sure = piece->verdict == VERDICT_HANDLER;
    piece->kept.row = piece->kept.code_row = sure ? suspects->row : suspects->masked_row;
    piece->kept.context = sure ? suspects->context : suspects->masked_context;
    piece->kept.caller = NO_INDEX;
}

static struct piece place(struct builder *builder, const struct capture_sample *sample)
{
    const struct profile *profile = builder->profile;
    enum verdict verdict = sample->flags & CAPTURE_SAMPLE_IN_ANY_HANDLER
                               ? VERDICT_ANY_HANDLER
                               : verdict_of(builder, sample);
    uint32_t code_row = row_of_code(profile, sample->pc);
    struct piece piece = {
        .kept = {.pc = sample->pc,
                 .context = sample->context,
                 .caller = sample->caller,
                 .code_row = code_row,
                 .row = code_row,
                 .instructions = sample->flags & CAPTURE_SAMPLE_ASLEEP ? 0 : sample->events,
                 .cycles = sample->cycles},
        .merge_variance = sample->merge_variance,
        .verdict = (uint8_t)verdict,
        .merged = sample->flags & CAPTURE_SAMPLE_MERGED,
    };
    if (verdict == VERDICT_HANDLER || verdict == VERDICT_MASKED_OR_HANDLER) {
        give_to_suspects(builder, &piece);
        return piece;
    }
    if (verdict == VERDICT_ANY_HANDLER) {
        piece.kept.row = piece.kept.code_row = builder->any_handler_row;
        return piece;
    }
    piece.idle = verdict == VERDICT_ASLEEP ||
                 (verdict != VERDICT_OVERHEAD && idle_tasks_hold(builder, sample));

    /* Whoever asks for the idle task by name wants to see what it ran. */
    if (verdict == VERDICT_ASLEEP || (piece.idle && builder->options->context_count == 0)) {
        piece.kept.row = profile_pseudo_row(profile, PROFILE_IDLE);
    } else if (verdict == VERDICT_MASKED) {
        piece.kept.row = profile_pseudo_row(profile, PROFILE_MASKED);
    } else if (verdict == VERDICT_IDLE_OR_MASKED) {
        piece.kept.row = profile_pseudo_row(profile, PROFILE_IDLE_OR_MASKED);
    }
    return piece;
}

bool samples_classify(struct builder *builder, const struct capture_sample *sample,
                      struct kept_sample *kept)
{
    struct piece piece = place(builder, sample);
    *kept = piece.kept;
    return piece.verdict != VERDICT_OVERHEAD;
}

static struct core_tally *tally_for(const struct charging *charging, const struct piece *piece)
{
    return &charging->tallies[charging->builder->profile->contexts.items[piece->kept.context].core];
}

static void count_hooks(struct charging *charging, const struct piece *piece, struct amount hooks)
{
    struct core_tally *tally = tally_for(charging, piece);
    charging->builder->profile->summary.overhead_seconds += hooks.seconds;
    tally->hooks.seconds += hooks.seconds;
    tally->hooks.events += hooks.events;
}

static void count_in_run(struct charging *charging, const struct piece *piece)
{
    struct profile_summary *summary = &charging->builder->profile->summary;
    struct core_tally *tally = tally_for(charging, piece);
    double seconds = piece->kept.seconds;
    double events = piece->kept.events;
    summary->seconds += seconds;
    summary->events += events;
    summary->samples += piece->held_off ? 0 : events;
    tally->all.seconds += seconds;
    tally->all.events += events;
    if (piece->verdict == VERDICT_OVERHEAD) {
        count_hooks(charging, piece, (struct amount){seconds, events});
    } else if (piece->idle) {
        tally->idle.seconds += seconds;
        tally->idle.events += events;
    } else if (piece->verdict == VERDICT_IDLE_OR_MASKED) {
        tally->unsure_seconds += seconds;
    }
}

static void add_address(const struct builder *builder, const struct piece *piece)
{
    struct profile *profile = builder->profile;
    const struct kept_sample *kept = &piece->kept;
    struct profile_address entry = {kept->pc, kept->code_row, piece->size, kept->seconds,
                                    kept->events};
    uint32_t kind = profile->rows.items[kept->row].kind;
    if (kind == PROFILE_MASKED) {
        VECTOR_PUSH(profile->masked_ends, entry);
    } else if ((kind == PROFILE_FUNCTION || kind == PROFILE_OUTSIDE) &&
               !builder->options->rows_only) {
        VECTOR_PUSH(profile->addresses, entry);
    }
}

/* False if the piece is overhead or was filtered out. */
static bool charge(struct charging *charging, struct piece *piece)
{
    struct builder *builder = charging->builder;
    struct profile *profile = builder->profile;
    struct kept_sample *kept = &piece->kept;
    if (piece->verdict == VERDICT_OVERHEAD) {
        return false;
    }
    double samples = piece->held_off ? 0 : kept->events;
    double weight = kept->seconds / kept->events;
    struct profile_context *context = &profile->contexts.items[kept->context];
    if (piece->idle) {
        struct amount growth = load_idle_growth(tally_for(charging, piece));
        kept->seconds *= growth.seconds;
        kept->events *= growth.events;
        context->idle_seconds += kept->seconds;
    }
    context->seconds += kept->seconds;
    context->events += kept->events;
    if (!context->selected || builder->dropped[kept->row]) {
        return false;
    }
    struct profile_row *row = &profile->rows.items[kept->row];
    row->self += kept->seconds;
    row->events += kept->events;
    row->samples += samples;
    intervals_add_variance(row, piece->merge_variance * weight * weight);
    profile->summary.firmware_seconds += kept->seconds;
    profile->summary.firmware_events += kept->events;
    charging->squared_weight += kept->seconds * kept->seconds / kept->events;
    add_address(builder, piece);
    return true;
}

/* In format 1 the timer's handler ran within the samples' time, but not for the events that it made
 * up for. Since then the sampler's clock has stood still for it. */
static void set_time(struct charging *charging, const struct capture_sample *sample,
                     double handler_seconds, struct piece *piece)
{
    struct builder *builder = charging->builder;
    const struct capture_facts *facts = &builder->capture->facts;
    double events = (double)sample->events;
    double seconds = facts->timer_hz > 0 ? events * sample->period / (double)facts->timer_hz : 0;
    double handler = handler_seconds * events;
    if (facts->features & CAPTURE_HANDLER_APART) {
        piece->held_off = piece->verdict >= VERDICT_MASKED;
    } else {
        piece->held_off = (sample->flags & CAPTURE_SAMPLE_LATE) && !builder->options->literal;
        handler = piece->held_off ? 0 : MIN(handler, seconds * MOST_IN_HANDLER);
        seconds -= handler;
    }
    piece->kept.seconds = seconds;
    piece->kept.events = events;
    tally_for(charging, piece)->handler_seconds += handler;
    builder->profile->summary.handler_seconds += handler;
}

/* Shares out each core's time in the sampler among that core's events. */
static void find_handler_seconds_an_event(const struct builder *builder,
                                          double by_core[CAPTURE_MOST_CORES])
{
    const struct capture *capture = builder->capture;
    double events[CAPTURE_MOST_CORES] = {0};
    if (capture->facts.features & CAPTURE_HANDLER_APART) {
        VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
            events[capture->contexts.items[sample->context].core] += (double)sample->events;
        }
    } else {
        events[0] = (double)capture_samples_taken(capture);
    }
    double hz = (double)capture->facts.timer_hz;
    for (uint32_t core = 0; core < CAPTURE_MOST_CORES; core++) {
        bool known = events[core] > 0 && hz > 0 && !builder->options->literal;
        by_core[core] =
            known ? (double)capture_handler_ticks(capture, core) / hz / events[core] : 0;
    }
}

static void note_blocked(struct builder *builder, const struct piece *piece)
{
    if (piece->verdict == VERDICT_MASKED &&
        !(landings_at(&builder->landings, piece->kept.pc) & (LANDING_UNMASK | LANDING_PROFILER))) {
        builder->blocked_seconds += piece->kept.seconds;
        builder->blocked_events += piece->kept.events;
    }
}

typedef VECTOR(struct piece) piece_list;

static piece_list place_samples(struct charging *charging)
{
    struct builder *builder = charging->builder;
    VECTOR(struct capture_sample) sorted = {0};
    VECTOR_RESERVE(sorted, builder->capture->samples.count);
    VECTOR_FOR_EACH (const struct capture_sample, sample, builder->capture->samples) {
        if (sample->events > 0) {
            sorted.items[sorted.count++] = *sample;
        }
    }
    VECTOR_SORT_BY_KEY(sorted);

    double handler_seconds[CAPTURE_MOST_CORES];
    find_handler_seconds_an_event(builder, handler_seconds);
    piece_list pieces = {0};
    VECTOR_RESERVE(pieces, sorted.count);
    VECTOR_FOR_EACH (const struct capture_sample, sample, sorted) {
        struct piece piece = place(builder, sample);
        uint32_t core = builder->capture->contexts.items[sample->context].core;
        set_time(charging, sample, handler_seconds[core], &piece);
        count_in_run(charging, &piece);
        note_blocked(builder, &piece);
        VECTOR_PUSH(pieces, piece);
    }
    VECTOR_FREE(sorted);
    return pieces;
}

static void take_out_hidden_hooks(struct charging *charging, const piece_list *pieces)
{
    struct builder *builder = charging->builder;
    struct sightings sightings = {0};
    VECTOR_FOR_EACH (const struct piece, piece, *pieces) {
        sightings_add(&sightings, builder, piece->kept.pc, piece->verdict, piece->idle,
                      piece->kept.seconds);
    }
    double part = hidden_hooks_part(builder, &sightings);
    sightings_free(&sightings);
    VECTOR_FOR_EACH (struct piece, piece, *pieces) {
        if (hidden_hooks_hide_in(piece->verdict, piece->idle)) {
            struct amount hooks = {part * piece->kept.seconds, part * piece->kept.events};
            count_hooks(charging, piece, hooks);
            piece->kept.seconds -= hooks.seconds;
            piece->kept.events -= hooks.events;
            piece->verdict = part < 1 ? piece->verdict : VERDICT_OVERHEAD;
        }
    }
}

static void charge_samples(struct charging *charging, const piece_list *pieces)
{
    struct profile *profile = charging->builder->profile;
    VECTOR_FOR_EACH (struct piece, piece, *pieces) {
        const struct kept_sample *kept = &piece->kept;
        if (piece->merged && !piece->held_off && !profile->summary.measured &&
            profile->contexts.items[kept->context].selected) {
            intervals_add_line(charging->builder, kept->pc,
                               kept->seconds * MIN(charging->heavy_events / kept->events, 1));
        }
        if (charge(charging, piece)) {
            VECTOR_PUSH(profile->store->samples, *kept);
        }
    }
}

/* Another profiler's time is taken as it is. */
static void charge_stretches(struct charging *charging)
{
    const struct profile_options *options = charging->builder->options;
    struct profile *profile = charging->builder->profile;
    VECTOR_RESERVE(profile->addresses, options->rows_only ? 0 : options->stretch_count);
    for (size_t i = 0; i < options->stretch_count; i++) {
        const struct profile_stretch *stretch = &options->stretches[i];
        uint32_t row = row_of_code(profile, stretch->address);
        struct piece piece = {
            .kept = {stretch->address, stretch->seconds, stretch->events, .caller = NO_INDEX,
                     .code_row = row, .row = row},
            .size = stretch->size,
        };
        count_in_run(charging, &piece);
        charge(charging, &piece);
    }
}

struct ordered_place {
    uint64_t pc;
    uint32_t index;
};

/* The row whose share a sample is part of, or NO_INDEX. */
static uint32_t row_in_shares(const struct charging *charging, const struct capture_sample *sample)
{
    struct builder *builder = charging->builder;
    const struct profile *profile = builder->profile;
    struct piece piece = place(builder, sample);
    if (piece.verdict == VERDICT_OVERHEAD) {
        bool returned = load_idle_growth(tally_for(charging, &piece)).seconds > 1;
        return returned && !profile->summary.filtered ? profile_pseudo_row(profile, PROFILE_IDLE)
                                                      : NO_INDEX;
    }
    return profile->contexts.items[piece.kept.context].selected && !builder->dropped[piece.kept.row]
               ? piece.kept.row
               : NO_INDEX;
}

static double *variance_ratios(const struct charging *charging)
{
    const struct capture *capture = charging->builder->capture;
    size_t count = capture->order.count;
    struct ordered_place *places = memory_allocate(count, sizeof *places);
    struct strata_run *runs = memory_allocate(count, sizeof *runs);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = (struct ordered_place){capture->order.items[i].pc, i};
    }
    sort_by_key(places, count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        const struct capture_sample *sample = &capture->order.items[places[i].index];
        runs[places[i].index] =
            (struct strata_run){row_in_shares(charging, sample), (double)sample->events};
    }
    double *ratios = strata_variance_ratios(charging->builder->profile, runs, count);
    free(places);
    free(runs);
    return ratios;
}

void samples_charge(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct profile_summary *summary = &profile->summary;
    struct charging charging = {
        .builder = builder,
        .tallies = memory_allocate(profile->cores.count, sizeof(struct core_tally)),
        .heavy_events = (double)capture_samples_taken(builder->capture) * BAREPROF_HEAVY_BYTES /
                        (double)MAX(summary->facts.sample_table_bytes, BAREPROF_HEAVY_BYTES),
    };
    verdicts_prepare(builder);
    piece_list pieces = place_samples(&charging);
    if (hidden_hooks_possible(builder)) {
        take_out_hidden_hooks(&charging, &pieces);
    }
    charge_stretches(&charging);
    charge_samples(&charging, &pieces);
    VECTOR_FREE(pieces);
    summary->seconds += summary->handler_seconds;
    summary->overhead_seconds += summary->handler_seconds;

    addresses_finish(profile);
    bool apart = summary->facts.features & CAPTURE_HANDLER_APART;
    double clocked = summary->seconds - (apart ? summary->handler_seconds : 0);
    summary->rate_hz = clocked > 0 ? summary->events / clocked : 0;
    summary->idle_seconds = profile->rows.items[profile_pseudo_row(profile, PROFILE_IDLE)].self;
    summary->masked_seconds = profile->rows.items[profile_pseudo_row(profile, PROFILE_MASKED)].self;

    /* Where rates differ, this is the number of equal events that would be as precise. */
    double seconds = summary->firmware_seconds;
    double count = charging.squared_weight > 0 ? seconds * seconds / charging.squared_weight : 0;
    double *ratios = variance_ratios(&charging);
    intervals_finish(profile, count, ratios);
    intervals_allow_for_any_handler(builder);
    bool load_is_idle_row = profile->cores.count == 1 && builder->options->context_count == 0;
    load_measure(builder, charging.tallies,
                 load_is_idle_row ? ratios[profile_pseudo_row(profile, PROFILE_IDLE)] : 1);
    free(ratios);
    free(charging.tallies);
}
