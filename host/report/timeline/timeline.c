/* --format timeline, and the verdict of --budget. */
#include "report/timeline/timeline.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "report/gprof/gprof.h"
#include "report/summary.h"
#include "report/terminal.h"
#include "report/timeline/tables.h"
#include "report/timeline/words.h"

#define LABEL_COLUMNS 10U
#define DETAIL_COLUMNS 4U
#define STACK_FUNCTIONS 6U
#define NAMES_OFFERED 8U

/* A part that is less of its pass than this is not worth its stack. */
#define NOTABLE_PART 0.2

bool timeline_require(const struct profile *profile, struct error *error)
{
    return profile->histories.count > 0 ||
           error_set(error, "the profile holds no timeline; build with bareprof_enable(... "
                            "TIMELINE), or take an exact profile under QEMU, and keep the .capture "
                            "file beside gmon.out");
}

/* Writes and empties `text`. */
static void put_paragraph(const struct history_page *page, const char *label, size_t indent,
                          struct buffer *text)
{
    terminal_paragraph(page->out, page->options, label, indent, (const char *)text->data);
    buffer_free(text);
}

static void write_gaps(const struct history_page *page)
{
    const struct history *history = page->history;
    bool before = false;
    bool after = false;
    uint64_t count = 0;
    uint64_t lost = 0;
    uint64_t ticks = 0;
    VECTOR_FOR_EACH (const struct history_gap, gap, history->gaps) {
        if (gap->paused) {
            continue;
        }
        if (gap->end <= history->start || gap->start >= history->end) {
            *(gap->end <= history->start ? &before : &after) = true;
        } else {
            count++;
            lost += gap->lost;
            ticks += gap->end - gap->start;
        }
    }
    struct buffer text = {0};
    if (before || after) {
        buffer_printf(&text, "Events %s that time were not kept.",
                      before && after ? "before and after"
                      : before        ? "before"
                                      : "after");
    }
    if (count > 0) {
        buffer_printf(&text,
                      "%s%s%s lost in %s %s, of %s in all. No time is computed across a gap. A "
                      "larger RING_BYTES or a faster link loses fewer.",
                      text.size > 0 ? " " : "", lost > 0 ? text_count(lost).text : "Some",
                      lost == 1 ? " event was" : " events were", text_count(count).text,
                      count == 1 ? "gap" : "gaps", words_duration(history, (double)ticks).text);
    }
    if (text.size > 0) {
        put_paragraph(page, "Gaps", LABEL_COLUMNS, &text);
    }
}

static void write_heading(const struct history_page *page)
{
    const struct history *history = page->history;
    struct buffer text = {0};
    buffer_printf(&text, "%s events from %s to %s", text_count(history->event_count).text,
                  words_moment(history, history->start).text,
                  words_moment(history, history->end).text);
    if (page->profile->histories.count > 1 || history->core > 0) {
        buffer_printf(&text, ", on core %" PRIu32, history->core);
    }
    put_paragraph(page, "Timeline", LABEL_COLUMNS, &text);
    write_gaps(page);
    size_t count = history->triggers.count;
    if (count > 0) {
        words_put_trigger(&text, history, &history->triggers.items[count - 1]);
        if (count > 1) {
            buffer_printf(&text, " It was the last of %s.", text_count(count).text);
        }
        put_paragraph(page, "Trigger", LABEL_COLUMNS, &text);
    }
    VECTOR_FOR_EACH (const struct history_track, track, history->tracks) {
        if (track->budget > 0) {
            struct budget budget = {track->name, strlen(track->name),
                                    history_seconds(history, (double)track->budget)};
            struct budget_check check = budget_check_track(history, track, track->budget);
            words_put_budget(&text, &budget, &check);
            put_paragraph(page, "Budget", LABEL_COLUMNS, &text);
        }
    }
}

static void write_stack(const struct history_page *page, const struct part *part)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s: ", page->history->tracks.items[part->track].name);
    words_put_stack(&text, page->history, part->node, STACK_FUNCTIONS);
    if (!profile_is_exact(page->profile)) {
        buffer_printf(&text, " (%s of %s %s)", text_count(part->samples_in_node).text,
                      text_count(part->samples).text, part->samples == 1 ? "sample" : "samples");
    }
    terminal_style(page->out, page->options, STYLE_FAINT);
    put_paragraph(page, "", DETAIL_COLUMNS, &text);
    terminal_style(page->out, page->options, STYLE_PLAIN);
}

static bool has_budget(const struct history_page *page, const struct history_track *track)
{
    bool named = track->budget > 0;
    for (size_t i = 0; i < page->options->budget_count; i++) {
        named |= budget_names(&page->options->budgets[i], track);
    }
    return named;
}

/* The brief report explains what has a budget, or else the first track. */
static void write_worst_passes(const struct history_page *page, bool brief)
{
    const struct history *history = page->history;
    bool any_budget = false;
    VECTOR_FOR_EACH (const struct history_track, track, history->tracks) {
        any_budget |= has_budget(page, track);
    }
    const char *title = brief ? "\n" : "\nThe worst pass of each:\n\n";
    VECTOR_FOR_EACH (const uint32_t, index, history->ranking) {
        const struct history_track *track = &history->tracks.items[*index];
        bool cut;
        const struct history_pass *pass = history_worst(track, &cut);
        bool wanted = !brief || (any_budget ? has_budget(page, track) : *title != '\0');
        if (pass == NULL || !wanted || !words_worth_explaining(track)) {
            continue;
        }
        text_put_string(page->out, title);
        title = "";
        part_list parts = history_explain(history, pass);
        struct buffer text = {0};
        words_put_pass(&text, history, track, pass, cut, &parts);
        put_paragraph(page, "", 0, &text);
        VECTOR_FOR_EACH (const struct part, part, parts) {
            if (words_name_function(history, track, part) &&
                history->tree.origin == CALL_TREE_MEASURED &&
                (double)part->ticks >= NOTABLE_PART * (double)history_elapsed(pass)) {
                write_stack(page, part);
            }
        }
        VECTOR_FREE(parts);
    }
}

/* For one who has mistyped a name, or has named a function, which only an exact profile times. */
static void put_known_names(struct buffer *out, const struct profile *profile)
{
    const struct history *history = profile->histories.items[0];
    size_t named = 0;
    VECTOR_FOR_EACH (const uint32_t, index, history->ranking) {
        const struct history_track *track = &history->tracks.items[*index];
        if (!track->profiler && track->passes.count > 0 && named++ < NAMES_OFFERED) {
            buffer_printf(out, "%s%s", named == 1 ? " It has " : ", ", track->name);
        }
    }
    text_put_string(out, named > NAMES_OFFERED ? " and more." : named > 0 ? "." : "");
    if (!profile_is_exact(profile)) {
        text_put_string(out, " To time other code, put it between bareprof_region_begin() and "
                             "bareprof_region_end().");
    }
}

static void put_verdict(struct buffer *out, const struct profile *profile,
                        const struct budget *budget, const struct budget_check *check)
{
    words_put_budget(out, budget, check);
    if (check->verdict == BUDGET_NO_PASSES) {
        put_known_names(out, profile);
    }
}

bool timeline_write(struct buffer *out, const struct profile *profile,
                    const struct report_options *options, struct error *error)
{
    if (!timeline_require(profile, error)) {
        return false;
    }
    bool brief = options->gprof->brief;
    if (brief) {
        summary_write_brief(out, profile, options);
        tables_write_busiest(out, profile, options);
    } else {
        summary_write(out, profile, options);
    }
    struct history_page page = {out, profile, NULL, options};
    VECTOR_FOR_EACH (struct history *const, history, profile->histories) {
        text_put_string(out, page.history != NULL ? "\n" : "");
        page.history = *history;
        write_heading(&page);
        if (!brief) {
            tables_write_passes(&page);
            tables_write_whole_run(&page);
            tables_write_latencies(&page);
            tables_write_masks(&page);
            tables_write_points(&page);
        }
        write_worst_passes(&page, brief);
    }
    for (size_t i = 0; i < options->budget_count; i++) {
        struct budget_check check = budget_check(profile, &options->budgets[i]);
        struct buffer text = {0};
        put_verdict(&text, profile, &options->budgets[i], &check);
        text_put_string(out, i == 0 ? "\n" : "");
        put_paragraph(&page, "Budget", LABEL_COLUMNS, &text);
    }
    return true;
}

void timeline_write_elapsed(struct buffer *out, const struct profile *profile,
                            const struct report_options *options)
{
    VECTOR_FOR_EACH (struct history *const, history, profile->histories) {
        tables_write_own_and_elapsed(&(struct history_page){out, profile, *history, options});
    }
}

enum budget_verdict timeline_check_budgets(const struct profile *profile,
                                           const struct report_options *options,
                                           struct buffer *complaint)
{
    enum budget_verdict worst = BUDGET_KEPT;
    for (size_t i = 0; i < options->budget_count; i++) {
        struct budget_check check = budget_check(profile, &options->budgets[i]);
        if (check.verdict != BUDGET_KEPT) {
            text_put_string(complaint, complaint->size > 0 ? " " : "");
            put_verdict(complaint, profile, &options->budgets[i], &check);
        }
        worst = MAX(worst, check.verdict);
    }
    return worst;
}
