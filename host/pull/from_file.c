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

enum {
    PIECE_BYTES = 1 << 20,
    MARK_BYTES = 64, /* a control block is known by no more than these */

    /* A pipe cannot be read again, so this much is held back in case it turns out to be RAM. */
    HELD_BYTES = 8 << 20,
};

/* Logs and dumps may be long, so they are read in pieces. */
struct input {
    struct file_reader reader;
    struct buffer held;
    bool unreadable; /* then the error has the file's name already */
};

static bool take(struct input *input, size_t least, struct error *error)
{
    input->unreadable = !file_reader_take(&input->reader, least, &input->held, error);
    return !input->unreadable;
}

static bool read_capture(struct pull *pull, struct input *input, struct error *error)
{
    return take(input, SIZE_MAX, error) &&
           capture_file_decode(input->held.data, input->held.size, &pull->capture, error) &&
           firmware_check_id(pull->image, pull->capture.facts.firmware_id, UINT64_MAX, error);
}

static bool feed_packets(struct input *input, struct dump_reader *reader, struct error *error)
{
    while (input->held.size > 0) {
        if (!dump_reader_feed(reader, input->held.data, input->held.size, error)) {
            return false;
        }
        input->held.size = 0;
        if (!take(input, PIECE_BYTES, error)) {
            return false;
        }
    }
    return true;
}

static bool read_records(struct pull *pull, struct input *input, struct error *error)
{
    struct dump_reader reader;
    dump_reader_init(&reader, pull_check(pull));
    const struct recording *recording = &reader.recording;
    bool ok =
        feed_packets(input, &reader, error) &&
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
    uint64_t held = window_recorded_events(capture);
    uint32_t counted = control->totals.events;
    uint32_t gap = MIN(counted - (uint32_t)held, (uint32_t)held - counted);
    return gap <= 1 + held / 20 || (control->mode != BAREPROF_TO_TABLE && held < counted) ||
           error_set(error,
                     "its table holds %" PRIu64 " samples of the %" PRIu32
                     " that were taken: it is "
                     "damaged, or changed as it was saved; halt the core, and save raw binary",
                     held, counted);
}

/* Takes over the snapshot's tables. */
static bool add_core(struct pull *pull, struct snapshot *snapshot, struct error *error)
{
    struct capture own;
    capture_init(&own);
    struct capture *capture = pull->cores == 1 ? &pull->capture : &own;
    bool ok = firmware_check_control(pull->image, &snapshot->control, error) &&
              window_of_snapshot(snapshot, capture, error) &&
              check_total(&snapshot->control, capture, error);
    if (ok && capture == &own) {
        capture_merge(&pull->capture, &own);
    }
    capture_free(&own);
    return ok;
}

/* For a core that has not started, the search finds another's control block. */
static bool decode_ram(struct pull *pull, const void *data, size_t size, struct error *error)
{
    bool added[BAREPROF_MOST_CORES] = {false};
    bool ok = true;
    for (uint32_t core = 0; ok && core < pull->cores; core++) {
        struct snapshot snapshot = {0};
        uint64_t address = pull_control_address(pull, core);
        ok = ram_dump_read(data, size, address, &snapshot, error);
        if (ok && !added[snapshot.control.core]) {
            added[snapshot.control.core] = true;
            ok = add_core(pull, &snapshot, error);
        }
        snapshot_free(&snapshot);
    }
    return ok;
}

static bool read_ram(struct pull *pull, struct input *input, struct error *error)
{
    const char *path = input->reader.path;
    if (strcmp(path, "-") == 0 || !file_is_regular(path)) {
        return take(input, SIZE_MAX, error) &&
               decode_ram(pull, input->held.data, input->held.size, error);
    }
    struct file_view whole;
    input->unreadable = !file_view_open(&whole, path, FILE_LIMIT, error);
    bool ok = !input->unreadable && decode_ram(pull, whole.data, whole.size, error);
    file_view_close(&whole);
    return ok;
}

static bool starts_with(const struct buffer *bytes, const char *text)
{
    return bytes->size >= strlen(text) && memcmp(bytes->data, text, strlen(text)) == 0;
}

/* What to say if nothing is found in a file that starts so. */
static const char *reason_for_no_profile(const struct buffer *start)
{
    if (start->size == 0) {
        return "the file is empty";
    }
    if (starts_with(start, "gmon")) {
        return "already a gmon.out; give it to gmonreport";
    }
    if (starts_with(start, ":0") || starts_with(start, ":1") || starts_with(start, "S0")) {
        return "no profile is in it; if it is RAM as Intel HEX or S-records, convert it with "
               "objcopy -O binary";
    }
    return "no profile is in it: a log needs the " BAREPROF_LINE_PREFIX
           " lines of bareprof_dump(), and a RAM image must be raw binary, taken after "
           "bareprof_start()";
}

/* Reads to the end, unless a control block shows that this is RAM. That comes first, since RAM may
 * hold lines of text that were on their way out. */
static bool feed_log(struct input *input, struct console_log *log, bool *is_ram,
                     struct error *error)
{
    struct buffer *held = &input->held;
    bool may_be_ram = !starts_with(held, "gmon");
    for (size_t searched = 0;;) {
        *is_ram = may_be_ram && ram_dump_recognize(held->data + searched, held->size - searched);
        if (*is_ram) {
            return true;
        }
        if (input->reader.ended) {
            console_log_feed(log, held->data, held->size);
            console_log_finish(log);
            return true;
        }
        if (held->size >= 2 * HELD_BYTES) {
            console_log_feed(log, held->data, HELD_BYTES);
            buffer_consume(held, HELD_BYTES);
        }
        searched = held->size - MIN(held->size, MARK_BYTES);
        if (!take(input, PIECE_BYTES, error)) {
            return false;
        }
    }
}

static bool read_log_or_ram(struct pull *pull, struct input *input, struct error *error)
{
    const char *reason = reason_for_no_profile(&input->held);
    struct console_log log;
    console_log_init(&log, pull_check(pull));
    bool is_ram;
    bool ok = feed_log(input, &log, &is_ram, error) &&
              (is_ram                        ? read_ram(pull, input, error)
               : console_log_found_any(&log) ? console_gather(pull, &log, error)
                                             : error_set(error, "%s", reason));
    console_log_free(&log);
    return ok;
}

static bool read_any(struct pull *pull, struct input *input, struct error *error)
{
    const struct buffer *start = &input->held;
    if (!take(input, PIECE_BYTES, error)) {
        return false;
    }
    if (capture_file_recognize(start->data, start->size)) {
        return read_capture(pull, input, error);
    }
    return pull_require_runtime(pull, error) &&
           (dump_recognize(start->data, start->size) ? read_records(pull, input, error)
                                                     : read_log_or_ram(pull, input, error));
}

bool pull_from_file(struct pull *pull, struct error *error)
{
    const char *path = pull->options->argument;
    struct input input = {0};
    input.unreadable = !file_reader_open(&input.reader, path, FILE_LIMIT, error);
    pull->gathered = !input.unreadable && read_any(pull, &input, error);
    if (!pull->gathered && !input.unreadable) {
        error_prefix(error, "%s", path);
    }
    file_reader_close(&input.reader);
    buffer_free(&input.held);
    return pull->gathered;
}
