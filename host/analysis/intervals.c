#include "analysis/intervals.h"

#include <math.h>

#include "analysis/verdicts.h"
#include "bareprof_format.h"
#include "base/memory.h"

#define Z_95 1.959964
#define LINE_BYTES (1U << BAREPROF_LINE_SHIFT)
#define STEP 2U
#define LEAST_PART 0.1 /* a few bytes of a line can hold a hot loop */

/* Who has the instructions of one line. NO_INDEX is the profiler. */
struct tenants {
    uint32_t rows[LINE_BYTES / STEP];
    unsigned steps[LINE_BYTES / STEP];
    size_t count;
    unsigned all_steps;
};

void intervals_add_variance(struct profile_row *row, double variance)
{
    row->variance += (float)variance;
    row->share_low += (float)(Z_95 * Z_95 * variance);
    row->share_high += (float)(Z_95 * Z_95 * variance);
}

static uint32_t tenant_at(struct builder *builder, const struct unit *unit, uint64_t address)
{
    switch (verdict_of(builder, &(struct capture_sample){.pc = address, .caller = NO_INDEX})) {
    case VERDICT_OVERHEAD:
        return NO_INDEX;
    case VERDICT_ASLEEP:
        return profile_pseudo_row(builder->profile, PROFILE_IDLE);
    default:
        return unit->row;
    }
}

static void list_tenants(struct builder *builder, uint64_t line, struct tenants *tenants)
{
    for (unsigned offset = 0; offset < LINE_BYTES; offset += STEP) {
        const struct unit *unit = store_unit_at(builder->profile->store, line + offset);
        if (unit == NULL) {
            continue;
        }
        uint32_t row = tenant_at(builder, unit, line + offset);
        size_t at = 0;
        while (at < tenants->count && tenants->rows[at] != row) {
            at++;
        }
        tenants->count = MAX(tenants->count, at + 1);
        tenants->rows[at] = row;
        tenants->steps[at]++;
        tenants->all_steps++;
    }
}

/* The most of a line's time that code with this part of its bytes is likely to have. */
static double likely_most(double part)
{
    part = MAX(part, LEAST_PART);
    return MIN(part + sqrt(part * (1 - part)), 1);
}

void intervals_add_line(struct builder *builder, uint64_t pc, double seconds)
{
    const struct unit *unit = store_unit_at(builder->profile->store, pc);
    uint32_t winner = unit != NULL ? tenant_at(builder, unit, pc) : NO_INDEX;
    struct tenants tenants = {0};
    list_tenants(builder, pc - pc % LINE_BYTES, &tenants);
    for (size_t i = 0; tenants.count > 1 && i < tenants.count; i++) {
        if (tenants.rows[i] == NO_INDEX) {
            continue;
        }
        struct profile_row *row = &builder->profile->rows.items[tenants.rows[i]];
        double part = (double)tenants.steps[i] / tenants.all_steps;
        bool won = tenants.rows[i] == winner;
        double margin = seconds * likely_most(won ? 1 - part : part);
        *(won ? &row->share_low : &row->share_high) += (float)(margin * margin);
        row->variance +=
            (float)(seconds * seconds * MAX(part * (1 - part), LEAST_PART * (1 - LEAST_PART)));
    }
}

/* Wilson's interval. Only functions with a sample are listed, and many of the rarest had theirs by
 * luck. So the low end allows for half a sample less, which brings it close to the exact binomial
 * one. */
double intervals_end(double share, double count, enum interval_end end)
{
    double pull = Z_95 * Z_95 / count;
    share = end == INTERVAL_LOW ? MAX(share - 0.5 / count, 0) : MIN(share, 1);
    double reach = sqrt(pull * (share * (1 - share) + pull / 4));
    return (share + pull / 2 + (end == INTERVAL_LOW ? -reach : reach)) / (1 + pull);
}

/* Each side is widened in quadrature by what a full table adds. */
void intervals_finish(struct profile *profile, double count, const double *ratios)
{
    double seconds = profile->summary.firmware_seconds;
    if (count <= 0) {
        return;
    }
    double scale = 1 / (seconds * seconds);
    VECTOR_FOR_EACH (struct profile_row, row, profile->rows) {
        double share = MIN(row->self / seconds, 1);
        double sampling = share * (1 - share) / count;
        double effective = count / ratios[row - profile->rows.items];
        double below = share - intervals_end(share, effective, INTERVAL_LOW);
        double above = intervals_end(share, effective, INTERVAL_HIGH) - share;
        row->share = share;
        if (profile->summary.facts.features & CAPTURE_EXACT) {
            row->share_low = row->share_high = (float)share;
            continue;
        }
        row->share_low = (float)(MAX(share - sqrt(below * below + row->share_low * scale), 0));
        row->share_high = (float)(MIN(share + sqrt(above * above + row->share_high * scale), 1));
        row->variance = (float)(sampling + row->variance * scale);
    }
}

/* Any one of them may have had it all: a handler that a critical section holds off runs inside
 * every sample that waited with it. */
void intervals_allow_for_any_handler(const struct builder *builder)
{
    struct profile *profile = builder->profile;
    double unplaced = profile->rows.items[builder->any_handler_row].share;
    if (unplaced <= 0) {
        return;
    }
    bool *widened = memory_allocate(profile->rows.count, sizeof *widened);
    widened[builder->any_handler_row] = true;
    VECTOR_FOR_EACH (const struct kept_sample, sample, profile->store->samples) {
        if (!widened[sample->row] &&
            profile->contexts.items[sample->context].kind == CAPTURE_HANDLER) {
            struct profile_row *row = &profile->rows.items[sample->row];
            row->share_high = (float)MIN(row->share_high + unplaced, 1);
            widened[sample->row] = true;
        }
    }
    free(widened);
}
