/* Budgets are kept by name, outside the table, so they may be set before the start and outlast a
 * reset. */
#include "../runtime.h"

#ifdef BAREPROF_TIMELINE

#include "../arch/hooks.h"
#include "../tasks/tasks.h"
#include "passes.h"

#define BUDGETS 16u
#define MICROSECONDS 1000000u

static struct bareprof_budget {
    const char *name; /* NULL: a free one */
    uint32_t microseconds;
    uint32_t ticks;
} BAREPROF_PER_CORE(bareprof_budgets)[BUDGETS];

static uint32_t BAREPROF_PER_CORE(bareprof_budget_hz);

/* a * b / c, or UINT32_MAX if that is more. Long division, since the library's is large. */
BAREPROF_COLD static uint32_t bareprof_proportion(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t high = bareprof_scale(a, b);
    uint32_t low = a * b;
    if (high >= c) {
        return UINT32_MAX;
    }
    for (uint32_t bit = 0; bit < 32; bit++) {
        bool carry = high >> 31 != 0;
        high = high << 1 | low >> 31;
        low <<= 1;
        if (carry || high >= c) {
            high -= c;
            low |= 1;
        }
    }
    return low;
}

/* Up to `longest` characters, since a task's name may be cut short. */
BAREPROF_COLD static bool bareprof_same_name(const char *a, const char *b, uint32_t longest)
{
    for (; longest != 0 && *a == *b; longest--, a++, b++) {
        if (*a == '\0') {
            return true;
        }
    }
    return longest == 0;
}

BAREPROF_COLD void bareprof_apply_budget(struct bareprof_passes *passes, const char *name,
                                         uint32_t longest_name)
{
    for (uint32_t i = 0; i < BUDGETS && bareprof_budgets[i].name != NULL; i++) {
        if (bareprof_same_name(bareprof_budgets[i].name, name, longest_name)) {
            uintptr_t masked = bareprof_mask();
            passes->budget = bareprof_budgets[i].ticks;
            passes->notable = 0;
            bareprof_unmask(masked);
        }
    }
}

BAREPROF_COLD static void bareprof_update_budgets(void)
{
    for (uint32_t i = 0; i < BUDGETS && bareprof_budgets[i].name != NULL; i++) {
        struct bareprof_budget *budget = &bareprof_budgets[i];
        budget->ticks = bareprof_proportion(budget->microseconds, bareprof_budget_hz, MICROSECONDS);
        budget->ticks += budget->ticks == 0 && budget->microseconds != 0;
    }
    uintptr_t high = (uintptr_t)bareprof_budgets & ~(uintptr_t)UINT32_MAX;
    for (uint32_t i = 0; i < BAREPROF_TIMELINE_SLOTS; i++) {
        uint32_t key = bareprof_timeline.passes[i].key;
        if (key != 0 && BAREPROF_HANDLER_KEY(key) > BAREPROF_CONTEXT_OTHER_HANDLER) {
            bareprof_apply_budget(&bareprof_timeline.passes[i], (const char *)(high | key),
                                  UINT32_MAX);
        }
    }
    for (uint32_t slot = 0; slot < BAREPROF_TASK_SLOTS && bareprof_tasks[slot].handle != 0;
         slot++) {
        bareprof_apply_budget(&bareprof_timeline.tasks[slot + 1], bareprof_tasks[slot].name,
                              BAREPROF_NAME_BYTES);
    }
}

BAREPROF_COLD void bareprof_scale_budgets(const struct bareprof_rate *rate)
{
    uint32_t hz =
        bareprof_proportion(bareprof_control.timer.hz, rate->counter_ticks, rate->timer_ticks);
    if (hz != bareprof_budget_hz) {
        bareprof_budget_hz = hz;
        bareprof_update_budgets();
    }
}

BAREPROF_NAMED BAREPROF_COLD bool bareprof_timeline_budget(const char *name, uint32_t microseconds)
{
    uintptr_t masked = bareprof_mask();
    if (!bareprof_may_hook(masked)) {
        bareprof_unmask(masked);
        return false;
    }
    bareprof_unmask(masked);
    for (struct bareprof_budget *budget = bareprof_budgets; budget < bareprof_budgets + BUDGETS;
         budget++) {
        bareprof_mask();
        budget->name = budget->name != NULL ? budget->name : name;
        bareprof_unmask(masked);
        if (bareprof_same_name(budget->name, name, UINT32_MAX)) {
            budget->microseconds = microseconds;
            bareprof_update_budgets();
            return true;
        }
    }
    return false;
}

#endif
