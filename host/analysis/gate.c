#include "analysis/gate.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

bool gate_parse(const char *option, const char *text, bool longest_call, struct gate *gate,
                struct error *error)
{
    /* A C++ name may hold the sign too. */
    const char *sign = strrchr(text, '=');
    const char *number = sign != NULL ? sign + 1 : text;
    char *end;
    *gate = (struct gate){.kind = GATE_TOTAL, .limit = strtod(number, &end) / 100};
    if (sign != NULL) {
        gate->kind = longest_call ? GATE_LONGEST_CALL : GATE_FUNCTION;
        gate->name = string_copy_length(text, (size_t)(sign - text));
    }
    /* A bare 0.05 could mean either 5% or 0.05%. */
    bool valid = end != number && strcmp(end, "%") == 0 && gate->limit >= 0 &&
                 gate->limit < INFINITY && sign != text && (sign != NULL || !longest_call);
    return valid || error_set(error, "%s takes %s such as control=2%%, not '%s'", option,
                              longest_call ? "a function and a percentage,"
                                           : "a percentage such as 5%, or one for a function",
                              text);
}

static bool measure_function(const struct diff *diff, enum diff_side side, const char *name,
                             struct diff_row *figures, struct error *error)
{
    const struct profile *profile = diff->profiles[side];
    const char *path = image_facts(profile->image)->path;
    if (!profile->summary.measured && profile->summary.calls == 0) {
        return error_set(error,
                         "the profile of %s does not know the callees of '%s'; count it with "
                         "gmonpull --exact, or build with STACKS",
                         path, name);
    }
    bool found = false;
    for (size_t i = 0; i < profile->rows.count; i++) {
        const struct profile_row *row = &profile->rows.items[i];
        if (row->total > 0 && strcmp(row->name, name) == 0) {
            found = true;
            figures->seconds[side] += row->total * diff->scales[side];
            figures->cost[side] += diff_cost_with_callees(diff, side, (uint32_t)i);
        }
    }
    return found || error_set(error,
                              "no function '%s' ran in the profile of %s; if the compiler has "
                              "inlined it, mark it noinline",
                              name, path);
}

static bool measure_longest_call(const struct diff *diff, enum diff_side side, const char *name,
                                 struct diff_row *figures, struct error *error)
{
    const struct profile *profile = diff->profiles[side];
    VECTOR_FOR_EACH (const struct profile_timing, timing, profile->timings) {
        if (timing->hits > 0 && strcmp(timing->name, name) == 0) {
            double costs[] = {
                [DIFF_SECONDS] = timing->maximum,
                [DIFF_INSTRUCTIONS] =
                    round(timing->maximum * (double)profile->summary.facts.timing_hz),
                [DIFF_CYCLES] = timing->maximum_cycles,
            };
            figures->seconds[side] = timing->maximum;
            figures->cost[side] = costs[diff->measure];
            return true;
        }
    }
    return error_set(error,
                     "no call of '%s' was timed in the profile of %s; that takes a function that "
                     "returns and is not inlined, and gmonpull --exact or a build with TIMING",
                     name, image_facts(profile->image)->path);
}

bool gate_measure(const struct diff *diff, const struct gate *gate, struct diff_row *figures,
                  struct error *error)
{
    if (gate->kind == GATE_TOTAL) {
        *figures = diff->total;
        return true;
    }
    *figures = (struct diff_row){.name = gate->name};
    bool longest = gate->kind == GATE_LONGEST_CALL;
    for (enum diff_side side = 0; side < DIFF_SIDES; side++) {
        if (!(longest ? measure_longest_call : measure_function)(diff, side, gate->name, figures,
                                                                 error)) {
            return false;
        }
    }
    diff_judge(diff, !longest, figures);
    return true;
}

enum gate_verdict gate_judge(const struct gate *gate, const struct diff_row *figures)
{
    double allowed = gate->limit * figures->cost[DIFF_OLD];
    if (figures->time_changed && figures->change > allowed) {
        return GATE_FAILED;
    }
    bool hidden = figures->noise > allowed && figures->change + figures->noise > allowed;
    return hidden ? GATE_CANNOT_TELL : GATE_PASSED;
}
