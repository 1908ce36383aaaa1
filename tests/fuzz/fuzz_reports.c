/* A capture, through its analysis and one report. The bytes of its checksum choose the report. */
#include <string.h>

#include "analysis/build.h"
#include "analysis/stack_use/stack_use.h"
#include "analysis/timeline/budget.h"
#include "base/memory.h"
#include "fuzz/fixture.h"
#include "fuzz/mended_capture.h"
#include "report/diff/diff_report.h"
#include "report/gprof/gprof.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum choice {
    BRIEF = 1,
    TERMINAL = 2,
    ONE_TASK = 4,
    ONE_CORE = 8,
    COMPARED = 16
};

static const struct budget BUDGETS[] = {{"work", 4, 1e-5}, {"net", 3, 1e-3}};
static const char *const TASK = "net";

PRINTF_LIKE(1) static void ignore(const char *format, ...)
{
    (void)format;
}

static void compare(const struct profile *profile, const struct report_options *options,
                    size_t which, struct buffer *out)
{
    static const char *const formats[] = {"text", "markdown", "html", "json"};
    struct error error;
    struct gate gate = {.limit = 0.05};
    struct diff_request request = {
        diff_format_choose(formats[which % COUNT_OF(formats)], NULL, &error), NULL, &gate, 1};
    struct buffer complaint = {0};
    enum gate_verdict verdict;
    diff_report_write(out, profile, profile, &request, options, &verdict, &complaint, &error);
    buffer_free(&complaint);
}

static void report(const struct capture *capture, size_t which, unsigned choices)
{
    const struct report_format *format = &report_formats[which % report_format_count];
    struct profile_options analysis = {.contexts = &TASK,
                                       .context_count = (choices & ONE_TASK) != 0,
                                       .budgets = BUDGETS,
                                       .budget_count = COUNT_OF(BUDGETS),
                                       .one_core = choices & ONE_CORE,
                                       .timelines = format->traits & REPORT_NEEDS_TIMELINES,
                                       .stack_use = strcmp(format->name, "stack-use") == 0};
    struct gprof_input input = {0};
    struct gprof_options gprof = {
        .brief = choices & BRIEF, .index_width = 80, .input = &input, .warn = ignore};
    struct report_options options = {.width = choices & TERMINAL ? 72 : 0,
                                     .sources = &(struct source_search){0},
                                     .gprof = &gprof,
                                     .budgets = BUDGETS,
                                     .budget_count = COUNT_OF(BUDGETS),
                                     .placement = {.bytes = 256, .warn = ignore}};
    struct error error;
    struct buffer out = {0};
    struct profile *profile = profile_build(fixture_image(), capture, &analysis, &error);
    if (profile != NULL && (choices & COMPARED)) {
        compare(profile, &options, which, &out);
    } else if (profile != NULL) {
        format->write(&out, profile, &options, &error);
    }
    buffer_free(&out);
    profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct capture capture;
    capture_init(&capture);
    if (decode_mended(data, size, &capture)) {
        capture.facts.firmware_id = image_firmware_id(fixture_image());
        report(&capture, data[size - 1], data[size - 2]);
    }
    capture_free(&capture);
    return 0;
}
