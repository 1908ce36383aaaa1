/* Charges each sample and histogram bin to a row. */
#include <string.h>

#include "analysis/store.h"
#include "bareprof_format.h"
#include "base/memory.h"
#include "base/sort.h"

#define LONGEST_PADDING 32U /* bytes between functions that a coarse bin gives to the first */
#define EXACT_BIN_BYTES 2U
#define MOST_IN_HANDLER 0.99

/* A sample, or the part of a bin that lies in one unit. */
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
        piece->unit != NULL ? piece->unit->row : pseudo_row(profile, PROFILE_OUTSIDE);
    uint32_t index = role == CODE_IDLE ? pseudo_row(profile, PROFILE_IDLE)
                     : piece->masked   ? pseudo_row(profile, PROFILE_MASKED)
                                       : code_row;
    if (!context->selected || (builder->marks[index] & PROFILE_MARK_NO_SAMPLES)) {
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
            .unit = profile_unit_at(profile, sample->pc),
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
                            .code_row = piece.unit != NULL ? piece.unit->row
                                                           : pseudo_row(profile, PROFILE_OUTSIDE),
                            .row = row,
                        });
        }
    }
    VECTOR_FREE(sorted);
}

/* `next` is the first unit that starts after the bin does. */
static void charge_bin(struct charging *charging, const struct profile_bin *bin, size_t next)
{
    const struct profile_store *store = charging->builder->profile->store;
    uint64_t width = bin->end - bin->start;
    for (uint64_t at = bin->start; at < bin->end;) {
        while (next < store->units.count && store->units.items[next].start <= at) {
            next++;
        }
        uint64_t end = next < store->units.count ? store->units.items[next].start : UINT64_MAX;
        const struct unit *unit = next > 0 ? &store->units.items[next - 1] : NULL;
        if (unit != NULL && end - unit->end > LONGEST_PADDING) {
            end = at < unit->end ? unit->end : end;
            unit = at < unit->end ? unit : NULL;
        }
        end = MIN(end, bin->end);

        double part = (double)(end - at) / (double)width;
        struct piece piece = {
            .address = at,
            .size = width > EXACT_BIN_BYTES ? (uint32_t)MIN(end - at, UINT32_MAX) : 0,
            .unit = unit,
            .seconds = bin->seconds * part,
            .events = (double)bin->events * part,
        };
        charge(charging, &piece);
        at = end;
    }
}

static void charge_bins(struct charging *charging)
{
    const struct profile_options *options = charging->builder->options;
    struct profile *profile = charging->builder->profile;
    const struct profile_bin *bins = options->bins;
    struct profile_bin *copy = NULL;
    for (size_t i = 1; copy == NULL && i < options->bin_count; i++) {
        if (bins[i].start < bins[i - 1].start) {
            copy = memory_resize(NULL, options->bin_count, sizeof *copy);
            bins = memcpy(copy, bins, options->bin_count * sizeof *copy);
            sort_by_key(copy, options->bin_count, sizeof *copy);
        }
    }

    VECTOR_RESERVE(profile->addresses, options->rows_only ? 0 : options->bin_count);
    size_t next = 0;
    for (size_t i = 0; i < options->bin_count; i++) {
        while (next < profile->store->units.count &&
               profile->store->units.items[next].start <= bins[i].start) {
            next++;
        }
        if (bins[i].events > 0) {
            charge_bin(charging, &bins[i], next);
        }
    }
    free(copy);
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
    charge_bins(&charging);
    summary->seconds += summary->handler_seconds;
    summary->overhead_seconds += summary->handler_seconds;

    profile->addresses.count = merge_addresses(profile->addresses.items, profile->addresses.count);
    profile->masked_ends.count =
        merge_addresses(profile->masked_ends.items, profile->masked_ends.count);
    VECTOR_SORT(profile->masked_ends, compare_masked_ends);
    summary->rate_hz = summary->seconds > 0 ? summary->events / summary->seconds : 0;
    summary->idle_seconds = profile->rows.items[pseudo_row(profile, PROFILE_IDLE)].self;
    summary->masked_seconds = profile->rows.items[pseudo_row(profile, PROFILE_MASKED)].self;

    /* Where rates differ, this is the number of equal events that would be as precise. */
    double seconds = summary->firmware_seconds;
    intervals_finish(profile,
                     charging.squared_weight > 0 ? seconds * seconds / charging.squared_weight : 0);
}

struct profile_span profile_addresses_in(const struct profile *profile, uint64_t start,
                                         uint64_t end)
{
    size_t first = start > 0 ? VECTOR_COUNT_UP_TO(profile->addresses, start - 1) : 0;
    size_t last = end > start ? VECTOR_COUNT_UP_TO(profile->addresses, end - 1) : first;
    return (struct profile_span){(uint32_t)first, (uint32_t)(last - first)};
}
