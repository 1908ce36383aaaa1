#include "report/names.h"

#include "analysis/call_tree.h"
#include "base/memory.h"

#define LOOK_UP(names, kind) ((kind) < COUNT_OF(names) && (names)[kind] ? (names)[kind] : "other")

const char *name_of_row_kind(uint32_t kind)
{
    static const char *const names[] = {
        [PROFILE_FUNCTION] = "function",
        [PROFILE_IDLE] = "idle",
        [PROFILE_MASKED] = "masked",
        [PROFILE_OUTSIDE] = "outside",
        [PROFILE_INTERRUPT] = "interrupt",
        [PROFILE_TASK] = "task",
        [PROFILE_UNKNOWN_CALLER] = "unknown",
        [PROFILE_CUT] = "cut",
        [PROFILE_IDLE_OR_MASKED] = "idle_or_masked",
        [PROFILE_HANDLERS] = "handlers",
    };
    return LOOK_UP(names, kind);
}

const char *name_of_context_kind(uint32_t kind)
{
    static const char *const names[] = {
        [CAPTURE_MAIN_THREAD] = "main",
        [CAPTURE_HANDLER] = "handler",
        [CAPTURE_TASK] = "task",
    };
    return LOOK_UP(names, kind);
}

const char *name_of_diagnosis_kind(uint32_t kind)
{
    static const char *const names[] = {
        [PROFILE_TIMER_NEVER_FIRED] = "timer_never_fired",
        [PROFILE_TIMER_PRIORITY_LOW] = "timer_priority_low",
        [PROFILE_TIMER_TAKEN] = "timer_taken",
        [PROFILE_NOT_INSTRUMENTED] = "not_instrumented",
        [PROFILE_CALLS_LOST] = "calls_lost",
        [PROFILE_CALLS_UNPRIVILEGED] = "unprivileged",
        [PROFILE_CALLERS_UNKNOWN] = "callers_unknown",
        [PROFILE_TIMINGS_LOST] = "timings_lost",
        [PROFILE_TIMINGS_ESTIMATED] = "timings_estimated",
        [PROFILE_TIMELINE_PARTIAL] = "timeline_partial",
        [PROFILE_HANDLER_UNTIMED] = "handler_untimed",
        [PROFILE_STACKS_CUT] = "stacks_cut",
        [PROFILE_FAULTED] = "faulted",
        [PROFILE_HANDLERS_UNSEEN] = "handlers_unseen",
        [PROFILE_IDLE_UNSURE] = "idle_unsure",
        [PROFILE_LOAD_UNSURE] = "load_unsure",
        [PROFILE_CALLERS_INFERRED] = "callers_inferred",
        [PROFILE_TIMER_WRAPPED] = "timer_wrapped",
        [PROFILE_NO_TASKS] = "no_tasks",
        [PROFILE_STACKS_FOLDED] = "stacks_folded",

    };
    return LOOK_UP(names, kind);
}

const char *name_of_frame_kind(uint32_t kind)
{
    static const char *const names[] = {
        [CALL_FRAME_ROOT] = "root",       [CALL_FRAME_ROW] = "function",
        [CALL_FRAME_INLINED] = "inlined", [CALL_FRAME_CONTEXT] = "context",
        [CALL_FRAME_OTHER] = "other",
    };
    return LOOK_UP(names, kind);
}

const char *name_of_tree_origin(uint32_t origin)
{
    static const char *const names[] = {
        [CALL_TREE_FLAT] = "flat",
        [CALL_TREE_ESTIMATED] = "estimated",
        [CALL_TREE_MEASURED] = "measured",
    };
    return LOOK_UP(names, origin);
}
