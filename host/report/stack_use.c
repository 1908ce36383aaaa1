#include "report/stack_use.h"

#include <string.h>

#include "base/memory.h"
#include "report/terminal.h"

#define LABEL_COLUMNS 14
#define MOST_NAMES 8 /* of one kind of obstacle, on a terminal */

static void put_paragraph(struct buffer *out, const struct report_options *options,
                          const char *label, struct buffer *text)
{
    buffer_append(text, "", 1);
    terminal_paragraph(out, options, label, LABEL_COLUMNS, (const char *)text->data);
    buffer_free(text);
}

static void add_bytes(struct table *table, const struct stack_path *path, bool or_more)
{
    char *figure = string_format("%s%s", text_count(path->bytes).text, or_more ? "+" : " ");
    table_add_figure(table, path->steps.count > 0 ? figure : "- ");
    free(figure);
}

static void write_table(struct buffer *out, const struct stack_uses *uses, bool handlers,
                        const struct report_options *options)
{
    const struct table_column columns[] = {
        {"Deepest ", false}, {"Worst case ", false}, {handlers ? "Handler" : "Stack", false}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const struct stack_use, use, uses->list) {
        if (use->selected && use->is_handler == handlers) {
            table_add_row(&table, use->name, 0, STYLE_PLAIN);
            add_bytes(&table, &use->deepest, !use->exact);
            add_bytes(&table, &use->worst, use->obstacles.count > 0);
        }
    }
    if (table.rows.count > 0) {
        text_put_string(out, "\n");
        table_write(out, &table, options);
    }
}

static bool same_step(const struct stack_step *a, const struct stack_step *b)
{
    return a->name == b->name && a->bytes == b->bytes && a->varies == b->varies;
}

static void write_path(struct buffer *out, const char *label, const struct stack_path *path,
                       const struct report_options *options)
{
    struct buffer text = {0};
    for (size_t i = 0, end = 0; i < path->steps.count; i = end) {
        const struct stack_step *step = &path->steps.items[i];
        while (end < path->steps.count && same_step(step, &path->steps.items[end])) {
            end++;
        }
        buffer_printf(&text, "%s%s %s%s", i > 0 ? " > " : "", step->name,
                      text_count(step->bytes).text, step->varies ? "+" : "");
        if (end - i > 1) {
            buffer_printf(&text, " (%zu times)", end - i);
        }
    }
    if (text.size > 0) {
        put_paragraph(out, options, label, &text);
    }
}

static void write_obstacles(struct buffer *out, const struct stack_use *use,
                            const struct report_options *options)
{
    static const char *const openings[STACK_OBSTACLE_KINDS] = {
        [STACK_RECURSION] = "Recursion through ",
        [STACK_VARIES] = "A frame of no fixed size, as with alloca, in ",
        [STACK_POINTER_CALL] = "Calls through pointers in ",
        [STACK_MISSING_CODE] = "Calls of code that the ELF lacks in ",
        [STACK_HANDLER_NESTS] = "Interrupts may nest in ",
        [STACK_HANDLER_APART] = "The CPU may change to this stack in ",
    };
    const struct stack_obstacle *obstacles = use->obstacles.items;
    for (size_t first = 0, end = 0; first < use->obstacles.count; first = end) {
        struct buffer text = {0};
        size_t most = options->width > 0 ? MOST_NAMES : SIZE_MAX;
        for (; end < use->obstacles.count && obstacles[end].kind == obstacles[first].kind; end++) {
            if (end - first < most) {
                buffer_printf(&text, "%s%s", end == first ? openings[obstacles[end].kind] : ", ",
                              obstacles[end].name);
            }
        }
        if (end - first > most) {
            buffer_printf(&text, " and %zu more", end - first - most);
        }
        buffer_printf(&text, ".");
        put_paragraph(out, options, first == 0 ? "  No bound" : "", &text);
    }
}

static const char *explain_deepest(const struct profile *profile)
{
    if (!profile->summary.measured) {
        return "The profile has no stacks, so only the worst case is known; build with STACKS, or "
               "take an exact profile.";
    }
    return profile->summary.facts.features & CAPTURE_EXACT
               ? "The deepest is that of the whole run."
               : "The deepest is that of the samples, which may have missed a deeper moment.";
}

bool stack_use_write(struct buffer *out, const struct profile *profile,
                     const struct report_options *options, struct error *error)
{
    (void)error;
    const struct stack_uses *uses = profile->stack_uses;
    char *legend = string_format(
        "Stack use in bytes; + means that it can be more. %s %s", explain_deepest(profile),
        uses->handlers_apart
            ? "Handlers are not added to any stack, since each mode of this CPU has its own."
            : "A stack includes what interrupts put on it.");
    terminal_paragraph(out, options, "", 0, legend);
    free(legend);
    write_table(out, uses, false, options);
    write_table(out, uses, true, options);
    VECTOR_FOR_EACH (const struct stack_use, use, uses->list) {
        if (use->selected) {
            text_put_string(out, "\n");
            terminal_style(out, options, STYLE_HEADING);
            text_put(out, use->name);
            terminal_style(out, options, STYLE_PLAIN);
            text_put_string(out, "\n");
            write_path(out, "  Deepest", &use->deepest, options);
            write_path(out, "  Worst case", &use->worst, options);
            write_obstacles(out, use, options);
        }
    }
    return true;
}

static void complain(struct buffer *complaint, const struct stack_use *use, uint64_t limit,
                     enum stack_verdict verdict)
{
    buffer_printf(complaint, "%s", complaint->size > 0 ? "; " : "");
    text_put(complaint, use->name);
    buffer_printf(complaint, " took %s%s bytes of stack, ", use->exact ? "" : "at least ",
                  text_count(use->deepest.bytes).text);
    buffer_printf(complaint,
                  verdict == STACK_OVER_LIMIT
                      ? "over its limit of %s"
                      : "and this profile cannot show that it stays within %s",
                  text_count(limit).text);
}

bool stack_use_check_limits(const struct profile *profile, const struct report_options *options,
                            enum stack_verdict *verdict, struct buffer *complaint,
                            struct error *error)
{
    *verdict = STACK_WITHIN_LIMIT;
    for (size_t i = 0; i < options->stack_limit_count; i++) {
        const struct stack_limit *limit = &options->stack_limits[i];
        bool found = false;
        VECTOR_FOR_EACH (const struct stack_use, use, profile->stack_uses->list) {
            if (!stack_limit_applies(limit, use)) {
                continue;
            }
            found = true;
            enum stack_verdict own = stack_limit_check(use, limit->bytes);
            *verdict = MAX(*verdict, own);
            if (own != STACK_WITHIN_LIMIT) {
                complain(complaint, use, limit->bytes, own);
            }
        }
        if (!found) {
            return error_set(error,
                             "no stack or handler is called '%.*s'; --format stack-use lists them",
                             (int)limit->name_length, limit->name);
        }
    }
    return true;
}
