#include "analysis/timeline/budget.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

bool budget_parse(const char *text, struct budget *budget, struct error *error)
{
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"\xc2\xb5s", 1e6}, {"ns", 1e9}};
    const char *equals = strrchr(text, '=');
    if (equals != NULL && equals > text &&
        (isdigit((unsigned char)equals[1]) || equals[1] == '.')) {
        char *unit;
        double amount = strtod(equals + 1, &unit);
        for (size_t i = 0; i < COUNT_OF(units); i++) {
            if (amount > 0 && amount < INFINITY && strcmp(unit, units[i].name) == 0) {
                *budget =
                    (struct budget){text, (size_t)(equals - text), amount / units[i].per_second};
                return true;
            }
        }
    }
    return error_set(error,
                     "--budget needs a name and a time in s, ms, us or ns, such as control=2ms, "
                     "not '%s'",
                     text);
}

bool budget_names(const struct budget *budget, const struct history_track *track)
{
    return strlen(track->name) == budget->name_length &&
           memcmp(track->name, budget->name, budget->name_length) == 0;
}

static void judge(struct budget_check *check)
{
    check->verdict = check->over > 0      ? BUDGET_OVER
                     : check->passes == 0 ? BUDGET_NO_PASSES
                     : check->turns       ? BUDGET_ONLY_TURNS
                     : check->whole       ? BUDGET_KEPT
                                          : BUDGET_EVENTS_LOST;
}

/* What the target counted covers the passes that the events do not. */
static void consult_target(const struct history_track *track, uint64_t limit,
                           struct budget_check *check)
{
    check->passes = MAX(check->passes, track->counted_passes);
    if (track->counted_longest <= limit) {
        check->whole = true;
    } else if (track->budget == limit) {
        check->over = MAX(check->over, track->counted_over);
        check->whole = true;
    } else {
        bool stricter = limit < track->budget;
        check->over = MAX(check->over, stricter ? MAX(track->counted_over, 1) : 1);
    }
}

struct budget_check budget_check_track(const struct history *history,
                                       const struct history_track *track, uint64_t limit)
{
    struct budget_check check = {.passes = track->passes.count, .whole = history->loss_count == 0};
    check.turns = history->turns && track->kind == HISTORY_TASK;
    uint64_t longest = MAX(track->elapsed.maximum, track->counted_longest);
    VECTOR_FOR_EACH (const struct history_pass, pass, track->passes) {
        check.over += history_elapsed(pass) > limit;
    }
    VECTOR_FOR_EACH (const struct history_pass, pass, track->cut) {
        if (history_elapsed(pass) > limit) {
            check.over++;
            check.passes++;
            longest = MAX(longest, history_elapsed(pass));
        }
    }
    if (track->counted) {
        consult_target(track, limit, &check);
    }
    check.longest_seconds = history_seconds(history, (double)longest);
    judge(&check);
    return check;
}

/* A pass of just the budget keeps it, however the product was rounded. */
static uint64_t ticks_within(double seconds, uint64_t hz)
{
    return (uint64_t)fmin(seconds * (double)hz * (1 + 1e-14), 0x1p62);
}

/* A task's first function has its name, and never returns, so such a function comes last. */
static uint32_t kind_named(const struct profile *profile, const struct budget *budget)
{
    uint32_t kind = NO_INDEX;
    VECTOR_FOR_EACH (struct history *const, history, profile->histories) {
        VECTOR_FOR_EACH (const struct history_track, track, (*history)->tracks) {
            bool endless = track->kind == HISTORY_FUNCTION && track->passes.count == 0;
            if (budget_names(budget, track) && track->kind <= HISTORY_HANDLER && !endless) {
                kind = MIN(kind, track->kind);
            }
        }
    }
    return kind != NO_INDEX ? kind : HISTORY_FUNCTION;
}

struct budget_check budget_check(const struct profile *profile, const struct budget *budget)
{
    struct budget_check sum = {.whole = true};
    uint32_t kind = kind_named(profile, budget);
    VECTOR_FOR_EACH (struct history *const, each, profile->histories) {
        const struct history *history = *each;
        bool named = false;
        VECTOR_FOR_EACH (const struct history_track, track, history->tracks) {
            if (track->kind == kind && budget_names(budget, track)) {
                struct budget_check check =
                    budget_check_track(history, track, ticks_within(budget->seconds, history->hz));
                sum.passes += check.passes;
                sum.over += check.over;
                sum.whole &= check.whole;
                sum.turns |= check.turns;
                sum.longest_seconds = MAX(sum.longest_seconds, check.longest_seconds);
                named = true;
            }
        }
        sum.whole &= named || history->loss_count == 0;
    }
    judge(&sum);
    return sum;
}
