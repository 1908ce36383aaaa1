#include "analysis/samples.h"

#include "analysis/code_roles.h"
#include "analysis/intervals.h"
#include "bareprof_format.h"
#include "base/memory.h"
#include "base/sort.h"

#define MOST_IN_HANDLER 0.99

/* A sample, or a stretch. */
struct piece {
    uint64_t address;
    uint32_t size;
    const struct unit *unit; /* NULL outside every function */
    uint32_t context;
    bool masked;
    double seconds;
    double events;
    double merge_variance;
};

struct charging {
    struct builder *builder;
    double handler_seconds; /* for one sample */
    double heavy_events;    /* the most that an entry takes in from the other PCs of its line */
    double squared_weight;  /* the sum over events of their seconds squared */
};

static void add_address(struct profile *profile, const struct piece *piece, uint32_t row,
                        double seconds)
{
    struct profile_address entry = {piece->address, row, piece->size, seconds, piece->events};
    if (piece->masked) {
        VECTOR_PUSH(profile->masked_ends, entry);
    } else {
        VECTOR_PUSH(profile->addresses, entry);
    }
}

static enum code_role role_of(struct builder *builder, const struct piece *piece)
{
    if (piece->unit == NULL || builder->options->literal) {
        return CODE_ORDINARY;
    }
    if (piece->size > 0) {
        uint32_t flags = builder->code.functions[piece->unit->function].flags;
        return flags & IMAGE_FUNCTION_RUNTIME ? CODE_OVERHEAD : CODE_ORDINARY;
    }
    return code_role_at(&builder->code, piece->unit->function, piece->address);
}

/* Returns the row, or NO_INDEX if the piece is overhead or was filtered out. */
static uint32_t charge(struct charging *charging, const struct piece *piece)
{
    struct builder *builder = charging->builder;
    struct profile *profile = builder->profile;
    struct profile_summary *summary = &profile->summary;
    double seconds = piece->seconds;
    double samples = piece->masked ? 0 : piece->events;
    summary->seconds += piece->seconds;
    summary->events += piece->events;
    summary->samples += samples;

    /* Masked time that happens to end in a hook is still the firmware's. */
    enum code_role role = role_of(builder, piece);
    if (role == CODE_OVERHEAD && !piece->masked) {
        summary->overhead_seconds += seconds;
        return NO_INDEX;
    }
    if (piece->masked && role == CODE_ORDINARY) {
        builder->blocked_seconds += seconds;
        builder->blocked_events += piece->events;
    }

    struct profile_context *context = &profile->contexts.items[piece->context];
    context->seconds += seconds;
    context->events += piece->events;
    context->idle_seconds += role == CODE_IDLE ? seconds : 0;

    uint32_t code_row =
        piece->unit != NULL ? piece->unit->row : profile_pseudo_row(profile, PROFILE_OUTSIDE);
    uint32_t index = role == CODE_IDLE ? profile_pseudo_row(profile, PROFILE_IDLE)
                     : piece->masked   ? profile_pseudo_row(profile, PROFILE_MASKED)
                                       : code_row;
    if (!context->selected || builder->dropped[index]) {
        return NO_INDEX;
    }
    double weight = seconds / piece->events;
    struct profile_row *row = &profile->rows.items[index];
    row->self += seconds;
    row->events += piece->events;
    row->samples += samples;
    intervals_add_variance(row, piece->merge_variance * weight * weight);
    summary->firmware_seconds += seconds;
    summary->firmware_events += piece->events;
    charging->squared_weight += seconds * weight;
    if (role != CODE_IDLE && (piece->masked || !builder->options->rows_only)) {
        add_address(profile, piece, code_row, seconds);
    }
    return index;
}

static double sample_seconds(const struct capture *capture, const struct capture_sample *sample)
{
    double hz = (double)capture->facts.timer_hz;
    return hz > 0 ? (double)sample->events * sample->period / hz : 0;
}

static void charge_samples(struct charging *charging)
{
    struct profile *profile = charging->builder->profile;
    const struct capture *capture = charging->builder->capture;
    VECTOR(struct capture_sample) sorted = {0};
    VECTOR_RESERVE(sorted, capture->samples.count);
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        if (sample->events > 0) {
            sorted.items[sorted.count++] = *sample;
        }
    }
    VECTOR_SORT_BY_KEY(sorted);

    VECTOR_FOR_EACH (const struct capture_sample, sample, sorted) {
        struct piece piece = {
            .address = sample->pc,
            .unit = store_unit_at(profile->store, sample->pc),
            .context = sample->context,
            .masked =
                (sample->flags & CAPTURE_SAMPLE_MASKED) && !charging->builder->options->literal,
            .seconds = sample_seconds(capture, sample),
            .events = (double)sample->events,
            .merge_variance = sample->merge_variance,
        };
        /* The handler did not run for the events that it made up for. */
        double handler = piece.masked ? 0
                                      : MIN(charging->handler_seconds * piece.events,
                                            piece.seconds * MOST_IN_HANDLER);
        piece.seconds -= handler;
        profile->summary.handler_seconds += handler;
        uint32_t row = charge(charging, &piece);
        if ((sample->flags & CAPTURE_SAMPLE_MERGED) && !piece.masked &&
            !profile->summary.measured && profile->contexts.items[sample->context].selected) {
            intervals_add_line(charging->builder, sample->pc,
                               piece.seconds * MIN(charging->heavy_events / piece.events, 1));
        }
        if (row != NO_INDEX) {
            VECTOR_PUSH(profile->store->samples,
                        (struct kept_sample){
                            .pc = sample->pc,
                            .seconds = piece.seconds,
                            .events = piece.events,
                            .context = sample->context,
                            .caller = sample->caller,
                            .code_row = piece.unit != NULL
                                            ? piece.unit->row
                                            : profile_pseudo_row(profile, PROFILE_OUTSIDE),
                            .row = row,
                        });
        }
    }
    VECTOR_FREE(sorted);
}

static void charge_stretches(struct charging *charging)
{
    const struct profile_options *options = charging->builder->options;
    struct profile *profile = charging->builder->profile;
    VECTOR_RESERVE(profile->addresses, options->rows_only ? 0 : options->stretch_count);
    for (size_t i = 0; i < options->stretch_count; i++) {
        const struct profile_stretch *stretch = &options->stretches[i];
        charge(charging, &(struct piece){.address = stretch->address,
                                         .size = stretch->size,
                                         .unit = store_unit_at(profile->store, stretch->address),
                                         .seconds = stretch->seconds,
                                         .events = stretch->events});
    }
}

static size_t merge_addresses(struct profile_address *items, size_t count)
{
    sort_by_key(items, count, sizeof *items);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && items[kept - 1].address == items[i].address &&
            items[kept - 1].size == items[i].size) {
            items[kept - 1].seconds += items[i].seconds;
            items[kept - 1].events += items[i].events;
        } else {
            items[kept++] = items[i];
        }
    }
    return kept;
}

static int compare_masked_ends(const void *left, const void *right)
{
    const struct profile_address *a = left;
    const struct profile_address *b = right;
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds)
                                    : COMPARE(a->address, b->address);
}

void samples_charge(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct profile_summary *summary = &profile->summary;
    const struct capture_facts *facts = &builder->capture->facts;
    struct charging charging = {.builder = builder};

    double samples = (double)capture_samples_taken(builder->capture);
    if (samples > 0 && facts->timer_hz > 0 && !builder->options->literal) {
        charging.handler_seconds = (double)facts->handler_ticks / (double)facts->timer_hz / samples;
    }
    charging.heavy_events = samples * BAREPROF_HEAVY_BYTES /
                            (double)MAX(facts->sample_table_bytes, BAREPROF_HEAVY_BYTES);
    charge_samples(&charging);
    charge_stretches(&charging);
    summary->seconds += summary->handler_seconds;
    summary->overhead_seconds += summary->handler_seconds;

    profile->addresses.count = merge_addresses(profile->addresses.items, profile->addresses.count);
    profile->masked_ends.count =
        merge_addresses(profile->masked_ends.items, profile->masked_ends.count);
    VECTOR_SORT(profile->masked_ends, compare_masked_ends);
    summary->rate_hz = summary->seconds > 0 ? summary->events / summary->seconds : 0;
    summary->idle_seconds = profile->rows.items[profile_pseudo_row(profile, PROFILE_IDLE)].self;
    summary->masked_seconds = profile->rows.items[profile_pseudo_row(profile, PROFILE_MASKED)].self;

    /* Where rates differ, this is the number of equal events that would be as precise. */
    double seconds = summary->firmware_seconds;
    intervals_finish(profile,
                     charging.squared_weight > 0 ? seconds * seconds / charging.squared_weight : 0);
}
