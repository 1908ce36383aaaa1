/* --file: a capture, the runtime's semihosting file, an image of RAM or a console log. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "capture/capture_file.h"
#include "capture/ram_dump.h"
#include "image/firmware_check.h"
#include "os/file.h"
#include "pull/console.h"

#define FILE_LIMIT ((uint64_t)2 << 30)

static bool read_capture(struct pull *pull, const struct file_view *file, struct error *error)
{
    return capture_file_decode(file->data, file->size, &pull->capture, error) &&
           firmware_check_id(pull->image, pull->capture.facts.firmware_id, UINT64_MAX, error);
}

static bool read_records(struct pull *pull, const struct file_view *file, struct error *error)
{
    struct dump_reader reader;
    dump_reader_init(&reader, pull_check(pull));
    const struct recording *recording = &reader.recording;
    bool ok =
        dump_reader_feed(&reader, file->data, file->size, error) &&
        (recording->dumps + recording->refused > 0 || error_set(error, "the dump is cut short")) &&
        pull_gather(pull, recording, error);
    if (ok) {
        pull_say_recording(pull, recording);
    }
    if (ok && dump_reader_unfinished(&reader)) {
        pull_say(pull, "%s: the last dump is cut short; taking those before it",
                 pull->options->argument);
    }
    dump_reader_free(&reader);
    return ok;
}

/* RAM has no checksum, but the runtime counts its samples apart from the table. Those that the ring
 * has given to a reader are gone. */
static bool check_total(const struct bareprof_control *control, const struct capture *capture,
                        struct error *error)
{
    uint64_t held = capture_events(capture);
    uint32_t counted = control->totals.events;
    uint32_t gap = MIN(counted - (uint32_t)held, (uint32_t)held - counted);
    return gap <= 1 + held / 20 || (control->mode != BAREPROF_TO_TABLE && held < counted) ||
           error_set(error,
                     "its table holds %" PRIu64 " samples of the %" PRIu32
                     " that were taken: it is "
                     "damaged, or changed as it was saved; halt the core, and save raw binary",
                     held, counted);
}

static bool read_ram(struct pull *pull, const struct file_view *file, struct error *error)
{
    struct snapshot snapshot = {0};
    bool ok = ram_dump_read(file->data, file->size, pull->control_address, &snapshot, error) &&
              firmware_check_control(pull->image, &snapshot.control, error) &&
              window_of_snapshot(&snapshot, &pull->capture, error) &&
              check_total(&snapshot.control, &pull->capture, error);
    snapshot_free(&snapshot);
    return ok;
}

static bool starts_with(const struct file_view *file, const char *text)
{
    return file->size >= strlen(text) && memcmp(file->data, text, strlen(text)) == 0;
}

static bool explain_no_profile(const struct file_view *file, struct error *error)
{
    if (file->size == 0) {
        return error_set(error, "the file is empty");
    }
    if (starts_with(file, "gmon")) {
        return error_set(error, "already a gmon.out; give it to gmonreport");
    }
    if (starts_with(file, ":0") || starts_with(file, ":1") || starts_with(file, "S0")) {
        return error_set(error, "no profile is in it; if it is RAM as Intel HEX or S-records, "
                                "convert it with objcopy -O binary");
    }
    return error_set(error, "no profile is in it: a log needs the " BAREPROF_LINE_PREFIX
                            " lines of bareprof_dump(), and a RAM image must be raw binary, taken "
                            "after bareprof_start()");
}

static bool read_log(struct pull *pull, const struct file_view *file, struct error *error)
{
    struct console_log log;
    console_log_init(&log, pull_check(pull));
    console_log_feed(&log, file->data, file->size);
    console_log_finish(&log);
    bool ok = console_log_found_any(&log) ? console_gather(pull, &log, error)
                                          : explain_no_profile(file, error);
    console_log_free(&log);
    return ok;
}

static bool read_any(struct pull *pull, const struct file_view *file, struct error *error)
{
    if (capture_file_recognize(file->data, file->size)) {
        return read_capture(pull, file, error);
    }
    if (!pull_require_runtime(pull, error)) {
        return false;
    }
    if (dump_recognize(file->data, file->size)) {
        return read_records(pull, file, error);
    }
    /* Before the log, since RAM may hold lines of text that were on their way out. */
    if (!starts_with(file, "gmon") && ram_dump_recognize(file->data, file->size)) {
        return read_ram(pull, file, error);
    }
    return read_log(pull, file, error);
}

bool pull_from_file(struct pull *pull, struct error *error)
{
    const char *path = pull->options->argument;
    struct file_view file;
    if (!file_view_open(&file, path, FILE_LIMIT, error)) {
        return false;
    }
    pull->gathered = read_any(pull, &file, error) || error_prefix(error, "%s", path);
    file_view_close(&file);
    return pull->gathered;
}
