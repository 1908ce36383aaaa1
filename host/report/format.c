#include "report/format.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#if __has_include("report/gprof/gprof.h")
#include "report/gprof/gprof.h"
#else
#define gprof_write NULL
#define prof_write NULL
#endif
#include "report/json.h"
#include "report/samples.h"
#include "report/summary.h"
#include "report/timing.h"

const struct report_format report_formats[] = {
    {"gprof", "flat profile and call graph, as GNU gprof lays them out", {0}, 0, gprof_write},
    {"prof", "the System V table", {0}, 0, prof_write},
    {"samples", "samples, share and its 95% interval, by function", {0}, 0, samples_write},
    {"tasks", "the share of each task and interrupt handler", {0}, 0, tasks_write},
    {"timing", "exact times and hits, from a build with TIMING", {0}, 0, timing_write},
    {"json", "the whole profile, for scripts", {".json"}, REPORT_NEEDS_LINES, json_write},
};

const size_t report_format_count = COUNT_OF(report_formats);

const struct report_format *report_format_named(const char *name, struct error *error)
{
    for (size_t i = 0; i < report_format_count; i++) {
        if (strcmp(report_formats[i].name, name) == 0) {
            return &report_formats[i];
        }
    }
    struct buffer known = {0};
    for (size_t i = 0; i < report_format_count; i++) {
        buffer_printf(&known, "%s%s", i > 0 ? ", " : "", report_formats[i].name);
    }
    error_set(error, "unknown format '%s'; choose from %s", name, (char *)known.data);
    buffer_free(&known);
    return NULL;
}

static bool has_ending(const char *path, const char *ending)
{
    size_t path_length = strlen(path);
    size_t length = strlen(ending);
    bool same = length <= path_length;
    for (size_t i = 0; same && i < length; i++) {
        same = tolower((unsigned char)path[path_length - length + i]) == ending[i];
    }
    return same;
}

const struct report_format *report_format_for_path(const char *path)
{
    for (size_t i = 0; i < report_format_count; i++) {
        const struct report_format *format = &report_formats[i];
        for (size_t k = 0; k < COUNT_OF(format->endings) && format->endings[k] != NULL; k++) {
            if (has_ending(path, format->endings[k])) {
                return format;
            }
        }
    }
    return NULL;
}

bool report_wants_colour(bool is_terminal)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return is_terminal && (refusal == NULL || *refusal == '\0') &&
           (terminal == NULL || strcmp(terminal, "dumb") != 0);
}
