#include "report/timeline/words.h"

#include <string.h>

#include "base/memory.h"
#include "capture/timeline.h"

/* Of the parts of one kind, a sentence names so many and sums the rest. */
#define MOST_NAMED 3U

const char *name_of_track_kind(uint32_t kind)
{
    static const char *const names[HISTORY_TRACK_KINDS] = {
        "region", "function", "task", "main", "unknown", "handler", "label", "object"};
    return names[kind];
}

const char *name_of_part_kind(uint32_t kind)
{
    static const char *const names[PART_KINDS] = {"running", "asleep",       "waiting",
                                                  "ready",   "switched_out", "interrupted"};
    return names[kind];
}

const char *name_of_wait(uint32_t reason)
{
    static const char *const names[TIMELINE_WAITS] = {"object",    "delay", "mutex",
                                                      "semaphore", "queue", "event"};
    return names[reason];
}

const char *name_of_trigger(uint32_t cause)
{
    static const char *const names[TIMELINE_TRIGGERS] = {"call", "fault", "budget"};
    return names[cause];
}

struct short_text words_duration(const struct history *history, double ticks)
{
    return text_time(history_seconds(history, ticks));
}

struct short_text words_moment(const struct history *history, uint64_t time)
{
    struct short_text result;
    snprintf(result.text, sizeof result.text, "%.6f s", history_seconds(history, (double)time));
    return result;
}

bool words_worth_explaining(const struct history_track *track)
{
    return !track->profiler && (track->kind != HISTORY_TASK || track->idle <= track->running / 2);
}

static const struct call_frame *frame_of(const struct history *history, uint32_t node)
{
    return &history->tree.frames.items[history->tree.nodes.items[node].frame];
}

bool words_name_function(const struct history *history, const struct history_track *track,
                         const struct part *part)
{
    return part->node != NO_INDEX && strcmp(frame_of(history, part->node)->name, track->name) != 0;
}

static bool is_function(const struct history *history, uint32_t node)
{
    uint32_t kind = frame_of(history, node)->kind;
    return kind == CALL_FRAME_ROW || kind == CALL_FRAME_INLINED;
}

void words_put_stack(struct buffer *out, const struct history *history, uint32_t node, size_t most)
{
    VECTOR(uint32_t) chain = {0};
    for (; is_function(history, node) && chain.count < most;
         node = history->tree.nodes.items[node].parent) {
        VECTOR_PUSH(chain, node);
    }
    text_put_string(out, is_function(history, node) ? "... > " : "");
    while (chain.count > 0) {
        const char *name = frame_of(history, chain.items[--chain.count])->name;
        buffer_printf(out, "%s%s", name, chain.count > 0 ? " > " : "");
    }
    VECTOR_FREE(chain);
}

void words_put_awaited(struct buffer *out, const struct history *history, uint32_t object,
                       uint32_t reason)
{
    const char *name = object != NO_INDEX ? history->tracks.items[object].name : NULL;
    if (name != NULL && strncmp(name, "0x", 2) == 0) {
        buffer_printf(out, "the %s at %s", name_of_wait(reason), name);
    } else if (name != NULL) {
        text_put_string(out, name);
    } else if (reason == TIMELINE_WAIT_OTHER) {
        text_put_string(out, "something");
    } else {
        buffer_printf(out, "%s %s", reason == TIMELINE_WAIT_EVENT ? "an" : "a",
                      name_of_wait(reason));
    }
}

/* "logger ran lfs_file_sync" */
static void put_runner(struct buffer *out, const struct history *history, const struct part *part)
{
    const char *function = part->node != NO_INDEX ? frame_of(history, part->node)->name : NULL;
    if (part->asleep > part->ticks / 2 || (function != NULL && strcmp(function, "<idle>") == 0)) {
        text_put_string(out, "the core slept");
    } else if (function != NULL && strcmp(function, "<masked>") == 0) {
        buffer_printf(out, "%s ran with interrupts masked",
                      history->tracks.items[part->track].name);
    } else {
        buffer_printf(out, "%s ran%s%s", history->tracks.items[part->track].name,
                      function != NULL ? " " : "", function != NULL ? function : "");
    }
}

/* Parts that differ only in who had the core make one clause. */
static bool same_clause(const struct part *a, const struct part *b)
{
    return a->kind == b->kind && a->object == b->object && a->reason == b->reason;
}

struct clause {
    const struct part *parts[MOST_NAMED];
    size_t count;
    uint64_t ticks;
    uint64_t unnamed_ticks;
};

static struct clause gather(const part_list *parts, const struct part *like)
{
    struct clause clause = {0};
    VECTOR_FOR_EACH (const struct part, part, *parts) {
        if (same_clause(part, like)) {
            if (clause.count < MOST_NAMED) {
                clause.parts[clause.count] = part;
            } else {
                clause.unnamed_ticks += part->ticks;
            }
            clause.ticks += part->ticks;
            clause.count++;
        }
    }
    return clause;
}

static void put_handlers(struct buffer *out, const struct history *history,
                         const struct clause *clause)
{
    for (size_t i = 0; i < MIN(clause->count, MOST_NAMED); i++) {
        const struct part *part = clause->parts[i];
        const struct history_track *handler = &history->tracks.items[part->track];
        buffer_printf(out, "%s%s in %s", i > 0 ? ", " : "",
                      words_duration(history, (double)part->ticks).text,
                      handler->profiler ? "the profiler" : handler->name);
    }
    if (clause->count > MOST_NAMED) {
        buffer_printf(out, ", %s in other handlers",
                      words_duration(history, (double)clause->unnamed_ticks).text);
    }
}

static void put_runners(struct buffer *out, const struct history *history,
                        const struct clause *clause)
{
    for (size_t i = 0; i < MIN(clause->count, MOST_NAMED); i++) {
        text_put_string(out, i == 0 ? " while " : " and ");
        put_runner(out, history, clause->parts[i]);
        if (clause->count > 1) {
            buffer_printf(out, " (%s)",
                          words_duration(history, (double)clause->parts[i]->ticks).text);
        }
    }
    if (clause->count > MOST_NAMED) {
        buffer_printf(out, " and other tasks ran (%s)",
                      words_duration(history, (double)clause->unnamed_ticks).text);
    }
}

/* `main_part` is the part that should say where it ran, or NULL. */
static void put_clause(struct buffer *out, const struct history *history,
                       const struct clause *clause, const struct part *main_part)
{
    static const char *const states[PART_KINDS] = {"running", "asleep", "waiting for ", "ready",
                                                   "switched out"};
    const struct part *first = clause->parts[0];
    if (first->kind == PART_INTERRUPTED) {
        put_handlers(out, history, clause);
        return;
    }
    buffer_printf(out, "%s %s", words_duration(history, (double)clause->ticks).text,
                  states[first->kind]);
    if (first->kind == PART_WAITING) {
        words_put_awaited(out, history, first->object, first->reason);
    }
    if (first->kind > PART_ASLEEP) {
        put_runners(out, history, clause);
    } else if (first->kind == PART_RUNNING && first == main_part) {
        buffer_printf(out, " (mostly in %s)", frame_of(history, first->node)->name);
    }
}

void words_put_pass(struct buffer *out, const struct history *history,
                    const struct history_track *track, const struct history_pass *pass, bool cut,
                    const part_list *parts)
{
    text_put_string(out, history->turns && track->kind == HISTORY_TASK ? "A turn of " : "");
    buffer_printf(out, "%s took %s%s at %s", track->name, cut ? "at least " : "",
                  words_duration(history, (double)history_elapsed(pass)).text,
                  words_moment(history, pass->start).text);
    const char *separator = ": ";
    for (uint32_t kind = 0; kind < PART_KINDS; kind++) {
        struct index_map said = {0};
        VECTOR_FOR_EACH (const struct part, part, *parts) {
            uint32_t fresh = (uint32_t)said.count;
            if (part->kind == kind &&
                index_map_intern(&said, part->object, part->reason, fresh) == fresh) {
                struct clause clause = gather(parts, part);
                text_put_string(out, separator);
                put_clause(out, history, &clause,
                           words_name_function(history, track, parts->items) ? parts->items : NULL);
                separator = ", ";
            }
        }
        index_map_free(&said);
    }
    text_put_string(out, cut ? ". Its end was not recorded." : ".");
}

void words_put_trigger(struct buffer *out, const struct history *history,
                       const struct history_trigger *trigger)
{
    buffer_printf(out, "At %s, by ", words_moment(history, trigger->time).text);
    if (trigger->cause != TIMELINE_TRIGGER_BUDGET) {
        text_put_string(out, trigger->cause == TIMELINE_TRIGGER_FAULT ? "a fault."
                                                                      : "bareprof_trigger().");
    } else if (trigger->track != NO_INDEX) {
        buffer_printf(out, "a pass of %s over its budget.",
                      history->tracks.items[trigger->track].name);
    } else {
        text_put_string(out, "a pass over its budget.");
    }
}

void words_put_budget(struct buffer *out, const struct budget *budget,
                      const struct budget_check *check)
{
    struct short_text limit = text_time(budget->seconds);
    struct short_text passes = text_count(check->passes);
    const char *noun = check->passes == 1 ? "pass" : "passes";
    buffer_printf(out, "%.*s: ", (int)budget->name_length, budget->name);
    if (check->verdict == BUDGET_NO_PASSES) {
        buffer_printf(out,
                      "the budget of %s could not be checked, since the timeline has no whole pass "
                      "of a region, task or handler of that name.",
                      limit.text);
        return;
    }
    if (check->verdict == BUDGET_ONLY_TURNS) {
        buffer_printf(
            out,
            "the budget of %s could not be checked, since this timeline does not say when "
            "the task's work starts and ends. Name a function that does the work.",
            limit.text);
        return;
    }
    if (check->verdict == BUDGET_OVER) {
        buffer_printf(out, "%s%s of %s %s over %s",
                      check->whole && !check->turns ? "" : "at least ",
                      text_count(check->over).text, passes.text, noun, limit.text);
    } else if (check->verdict == BUDGET_KEPT) {
        buffer_printf(out, "%s %s, none over %s", passes.text, noun, limit.text);
    } else {
        buffer_printf(out,
                      "the budget of %s could not be checked, since events were lost. Of the %s %s "
                      "that were seen, none was over",
                      limit.text, passes.text, noun);
    }
    buffer_printf(out, "; the longest took %s.", text_time(check->longest_seconds).text);
}
