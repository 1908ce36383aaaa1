#include "report/format.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "report/export/export.h"
#include "report/faster/faster.h"
#include "report/gprof/gprof.h"
#include "report/html/page.h"
#include "report/json.h"
#include "report/samples.h"
#include "report/stack_use.h"
#include "report/summary.h"
#include "report/timeline/timeline.h"
#include "report/timing.h"
#include "report/tree.h"

#define DRAIN_BYTES 60000

// clang-format off
const struct report_format report_formats[] = {
    {"gprof", "flat profile and call graph, as GNU gprof lays them out",
        {0}, 0, gprof_write},
    {"prof", "the System V table",
        {0}, 0, prof_write},
    {"samples", "samples, share and its 95% interval, by function",
        {0}, 0, samples_write},
    {"tasks", "the share of each task and interrupt handler",
        {0}, 0, tasks_write},
    {"timing", "exact times and hits, from a build with TIMING",
        {0}, REPORT_NEEDS_TIMELINES, timing_write},
    {"timeline", "elapsed times, periods and each worst pass explained",
        {0}, REPORT_NEEDS_TIMELINES, timeline_write},
    {"lines", "time per source line",
        {0}, REPORT_NEEDS_LINES, lines_write},
    {"inlines", "time per source function, inlined copies included",
        {0}, REPORT_NEEDS_LINES, inlines_write},
    {"files", "time per source file",
        {0}, REPORT_NEEDS_LINES, files_write},
    {"source", "source with the time and calls of each line",
        {0}, REPORT_NEEDS_LINES, source_write},
    {"disassembly", "machine code with the time of each instruction",
        {0}, REPORT_NEEDS_LINES, disassembly_write},
    {"tree", "call trees, top down and bottom up",
        {0}, REPORT_NEEDS_LINES, tree_write},
    {"html", "one page with a flame graph, tables and source",
        {".html", ".htm"}, REPORT_NEEDS_LINES | REPORT_NEEDS_TIMELINES, html_write},
    {"folded", "stacks for flame graph tools",
        {".folded"}, REPORT_NEEDS_LINES, folded_write},
    {"pprof", "for pprof",
        {".pprof", ".pb.gz"}, REPORT_NEEDS_LINES | REPORT_BINARY, pprof_write},
    {"callgrind", "for KCachegrind",
        {".callgrind", "callgrind.out"}, REPORT_NEEDS_LINES, callgrind_write},
    {"dot", "the call graph, for Graphviz",
        {".dot", ".gv"}, 0, dot_write},
    {"csv", "a row a function, for spreadsheets",
        {".csv"}, REPORT_NEEDS_LINES, csv_write},
    {"perfetto", "the timeline as Trace Event JSON, for Perfetto",
        {".trace.json"}, REPORT_NEEDS_TIMELINES, perfetto_write},
    {"json", "the whole profile, for scripts",
        {".json"}, REPORT_NEEDS_LINES | REPORT_NEEDS_TIMELINES, json_write},
    {"stack-use", "the deepest stack of each task and handler, and its worst case",
        {0}, 0, stack_use_write},
    {"placement", "the code to run from RAM; as FILE.ld, for a linker script",
        {".ld"}, 0, placement_write},
    {"llvm-profile", "for clang's -fprofile-sample-use",
        {".llvmprof"}, REPORT_NEEDS_LINES, llvm_profile_write},
    {"autofdo", "for GCC's -fauto-profile",
        {".afdo"}, REPORT_NEEDS_LINES | REPORT_BINARY, autofdo_write},
};
// clang-format on

const size_t report_format_count = COUNT_OF(report_formats);

void report_drain(struct buffer *out, const struct report_options *options)
{
    if (out->size >= DRAIN_BYTES && options != NULL && options->drain != NULL) {
        options->drain(options->destination, out);
    }
}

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

bool report_path_ends_in(const char *path, const char *const *endings, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count && endings[i] != NULL; i++) {
        found |= has_ending(path, endings[i]);
    }
    return found;
}

const struct report_format *report_format_for_path(const char *path)
{
    for (size_t i = 0; i < report_format_count; i++) {
        const struct report_format *format = &report_formats[i];
        if (report_path_ends_in(path, format->endings, COUNT_OF(format->endings))) {
            return format;
        }
    }
    return NULL;
}
