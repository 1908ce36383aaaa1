#include "cli/gmonpull/progress.h"

#include "analysis/build.h"
#include "base/memory.h"
#include "cli/gmonpull/destination.h"
#include "cli/program.h"
#include "os/clock.h"
#include "os/terminal.h"
#include "pull/vector.h"
#include "report/samples.h"
#include "report/text.h"

#define LIVE_ROWS 24
#define TERMINAL_SECONDS 0.25
#define PIPE_SECONDS 1.0

/* The display stands below all other output. */
static struct {
    struct buffer text; /* with no newline at its end */
    size_t lines;       /* that are on the screen; the cursor is at the end of the last */
    bool mid_line;      /* other output has left a line unfinished */
    double next;
} screen;

/* In one write, which does not flicker. Long lines are clipped, so that the count stays right. */
static void repaint(bool visible)
{
    struct buffer codes = {0};
    if (screen.lines > 1) {
        buffer_printf(&codes, "\033[%zuA", screen.lines - 1);
    }
    text_put_string(&codes, screen.lines > 0 ? "\r\033[J" : screen.mid_line ? "\n" : "");
    screen.lines = 0;
    screen.mid_line = false;
    if (visible) {
        buffer_printf(&codes, "\033[?7l%s\033[?7h", (const char *)screen.text.data);
        for (size_t i = 0; i <= screen.text.size; i++) {
            screen.lines += i == screen.text.size || screen.text.data[i] == '\n';
        }
    }
    if (codes.size > 0) {
        fwrite(codes.data, 1, codes.size, stderr);
        fflush(stderr);
    }
    buffer_free(&codes);
}

void progress_clear(void)
{
    repaint(false);
    buffer_free(&screen.text);
}

static void progress_output(FILE *stream, const char *data, size_t size)
{
    if (size == 0) {
        return;
    }
    bool shared = stream == stderr || terminal_describe(stream).interactive;
    if (shared && screen.lines > 0) {
        repaint(false);
    }
    fwrite(data, 1, size, stream);
    fflush(stream);
    if (shared) {
        screen.mid_line = data[size - 1] != '\n';
    }
    if (shared && !screen.mid_line && screen.text.size > 0) {
        repaint(true);
    }
}

static void draw(const struct buffer *text)
{
    screen.text.size = 0;
    buffer_append(&screen.text, text->data, text->size);
    repaint(true);
}

static void progress_status(const char *line)
{
    screen.next = clock_now() + TERMINAL_SECONDS;
    if (screen.mid_line || !terminal_describe(stderr).interactive) {
        return;
    }
    struct buffer text = {0};
    text_put_string(&text, "gmonpull: ");
    text_put(&text, line);
    draw(&text);
    buffer_free(&text);
}

/* A brief run shows nothing, and a pipe gets nothing unless with --live. */
static bool progress_due(const struct pull *pull)
{
    if (screen.next == 0) {
        screen.next = clock_now() + TERMINAL_SECONDS;
    }
    if (clock_now() < screen.next) {
        return false;
    }
    screen.next = clock_now() + TERMINAL_SECONDS;
    return pull->options->live || terminal_describe(stderr).interactive;
}

void progress_describe(struct buffer *text, const struct capture *capture)
{
    uint64_t samples = timer_was_served(capture) ? capture_events(capture) : 0;
    const char *unit = capture->facts.features & CAPTURE_EXACT ? "instruction" : "sample";
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        samples -= sample->flags & CAPTURE_SAMPLE_ASLEEP ? sample->events : 0;
    }
    buffer_printf(text, "%s %s%s", text_count(samples).text, unit, samples == 1 ? "" : "s");
    if (capture->samples.count > 0) {
        buffer_printf(text, " in %s", text_time(capture_seconds(capture)).text);
    }
    if (capture->facts.features & CAPTURE_HAS_CALLS) {
        uint64_t calls = capture_calls(capture);
        buffer_printf(text, ", %s call%s", text_count(calls).text, calls == 1 ? "" : "s");
    }
}

static void show_table(const struct pull *pull, const struct capture *so_far, const char *status)
{
    double start = clock_now();
    struct error ignored;
    struct profile *profile = profile_build(pull->image, so_far, NULL, &ignored);
    if (profile == NULL) {
        return;
    }
    struct terminal terminal = terminal_describe(stderr);
    struct report_options options = {.width = terminal.interactive ? terminal.columns : 0,
                                     .colour = terminal.colour};
    struct buffer text = {0};
    samples_write_top(&text, profile, &options, MIN(LIVE_ROWS, MAX(terminal.rows, 8) - 4));
    buffer_printf(&text, "gmonpull: %s", status);
    if (terminal.interactive) {
        draw(&text);
    } else {
        progress_clear();
        fprintf(stderr, "%s\n\n", (const char *)text.data);
        fflush(stderr);
    }
    buffer_free(&text);
    profile_free(profile);

    /* On large firmware, the table must not keep the source from its work. */
    double now = clock_now();
    screen.next =
        now + MAX(terminal.interactive ? TERMINAL_SECONDS : PIPE_SECONDS, 4 * (now - start));
}

static void progress_show(const struct pull *pull, const struct capture *so_far)
{
    struct buffer status = {0};
    progress_describe(&status, so_far);
    text_put_string(&status, "; Ctrl-C ends the run and saves");
    if (pull->options->live) {
        show_table(pull, so_far, (const char *)status.data);
    } else {
        progress_status((const char *)status.data);
    }
    buffer_free(&status);
}

static void progress_say(const char *text)
{
    progress_clear();
    program_say("%s", text);
}

const struct pull_observer progress_observer = {
    .say = progress_say,
    .status = progress_status,
    .output = progress_output,
    .progress_due = progress_due,
    .progress = progress_show,
    .save_earlier = destination_save_earlier,
};
