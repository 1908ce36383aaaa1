/* Trace Event JSON, which Perfetto and Chrome read. A timeline is a process. Its threads are lanes,
 * since the slices of one thread must nest. */
#include <inttypes.h>

#include "base/memory.h"
#include "report/columns.h"
#include "report/json_stream.h"
#include "report/timeline/timeline.h"
#include "report/timeline/words.h"

enum lane {
    LANE_CORE = 1,
    LANE_MASKED,
    LANE_SAMPLES,
    LANE_MARKS,
    FIRST_TRACK_LANE, /* then two for each track: its regions, and its waits */
};

struct tracer {
    struct buffer *out;
    const struct report_options *options;
    const struct history *history;
    size_t process;
    char **names; /* of each track, as a JSON string */
    bool *lanes_used;
};

static uint32_t lane_of(uint32_t track, bool waits)
{
    return FIRST_TRACK_LANE + 2 * track + waits;
}

/* Frees the text. */
static char *quoted(char *text)
{
    json_t *value = json_from_name(text);
    char *json = json_dumps(value, JSON_ENCODE_ANY);
    json_decref(value);
    free(text);
    return json;
}

static uint64_t nanoseconds(const struct tracer *tracer, uint64_t ticks)
{
    return text_whole((double)ticks * (1e9 / (double)tracer->history->hz));
}

/* Leaves the event open. Its `name` is JSON already, and `start` is in nanoseconds. */
static void start_event(struct tracer *tracer, char phase, uint32_t lane, const char *name,
                        uint64_t start)
{
    struct buffer *out = tracer->out;
    tracer->lanes_used[lane] = true;
    json_stream_next_of_many(out, tracer->options);
    column_word(out, "{\"ph\":\"");
    column_bytes(out, &phase, 1);
    column_word(out, "\",\"pid\":");
    column_decimal(out, tracer->process);
    column_word(out, ",\"tid\":");
    column_decimal(out, lane);
    column_word(out, ",\"cat\":\"bareprof\",\"name\":");
    column_word(out, name);
    column_word(out, ",\"ts\":");
    column_thousandths(out, start);
}

/* Slices nest only if a start and a length add up to the very end, and readers add them as doubles.
 * Where the short decimal would miss, the length gets all its digits. */
static void put_slice(struct tracer *tracer, uint32_t lane, const char *name, uint64_t start,
                      uint64_t end)
{
    uint64_t first = nanoseconds(tracer, start);
    uint64_t last = nanoseconds(tracer, end);
    double from = (double)first / 1000;
    double to = (double)last / 1000;
    start_event(tracer, 'X', lane, name, first);
    column_word(tracer->out, ",\"dur\":");
    if (from + (double)(last - first) / 1000 == to) {
        column_thousandths(tracer->out, last - first);
    } else {
        buffer_printf(tracer->out, "%.17g", to - from);
    }
    column_word(tracer->out, "}");
}

static void put_instant(struct tracer *tracer, uint32_t lane, const char *name, uint64_t time)
{
    start_event(tracer, 'i', lane, name, nanoseconds(tracer, time));
    column_word(tracer->out, ",\"s\":\"t\"}");
}

static void put_core(struct tracer *tracer)
{
    const struct history *history = tracer->history;
    VECTOR_FOR_EACH (const struct history_run, run, history->runs) {
        if (run->track != NO_INDEX && history_run_end(history, run) > run->start) {
            put_slice(tracer, LANE_CORE, run->asleep ? "\"<idle>\"" : tracer->names[run->track],
                      run->start, history_run_end(history, run));
        }
    }
    VECTOR_FOR_EACH (const struct history_gap, gap, history->gaps) {
        if (gap->end <= history->end) {
            put_slice(tracer, LANE_CORE, gap->paused ? "\"<paused>\"" : "\"<events lost>\"",
                      gap->start, gap->end);
        }
    }
    VECTOR_FOR_EACH (const struct history_mask, mask, history->masks) {
        put_slice(tracer, LANE_MASKED, "\"masked\"", mask->start, mask->end);
    }
    VECTOR_FOR_EACH (const struct history_trigger, trigger, history->triggers) {
        char *name = quoted(string_format("trigger: %s", name_of_trigger(trigger->cause)));
        put_instant(tracer, LANE_MARKS, name, trigger->time);
        free(name);
    }
}

static void put_samples(struct tracer *tracer)
{
    const struct call_tree *tree = &tracer->history->tree;
    char **names = memory_allocate(tree->frames.count, sizeof *names);
    VECTOR_FOR_EACH (const struct history_sample, sample, tracer->history->samples) {
        uint32_t frame = tree->nodes.items[tracer->history->places.items[sample->place].node].frame;
        if (names[frame] == NULL) {
            names[frame] = quoted(string_copy(tree->frames.items[frame].name));
        }
        put_instant(tracer, LANE_SAMPLES, names[frame], sample->time);
    }
    for (size_t i = 0; i < tree->frames.count; i++) {
        free(names[i]);
    }
    free(names);
}

static void put_waits(struct tracer *tracer, uint32_t index)
{
    struct index_map name_index = {0};
    VECTOR(char *) names = {0};
    VECTOR_FOR_EACH (const struct history_wait, wait, tracer->history->tracks.items[index].waits) {
        uint32_t fresh = (uint32_t)names.count;
        uint32_t name = index_map_intern(&name_index, wait->object, wait->reason, fresh);
        if (name == fresh) {
            struct buffer text = {0};
            text_put_string(&text, "waiting for ");
            words_put_awaited(&text, tracer->history, wait->object, wait->reason);
            VECTOR_PUSH(names, quoted((char *)text.data));
        }
        put_slice(tracer, lane_of(index, true), names.items[name], wait->start, wait->ready);
        if (wait->resumed != HISTORY_NEVER) {
            put_slice(tracer, lane_of(index, true), "\"ready\"", wait->ready, wait->resumed);
        }
    }
    VECTOR_FOR_EACH (char *, name, names) {
        free(*name);
    }
    VECTOR_FREE(names);
    index_map_free(&name_index);
}

static void put_track(struct tracer *tracer, uint32_t index)
{
    const struct history_track *track = &tracer->history->tracks.items[index];
    bool scheduled = track->kind == HISTORY_TASK || track->kind == HISTORY_MAIN;
    char *unfinished = quoted(string_format("%s (end not recorded)", track->name));
    VECTOR_FOR_EACH (const struct history_pass, pass, track->passes) {
        put_slice(tracer, lane_of(pass->owner, scheduled), tracer->names[index], pass->start,
                  pass->end);
    }
    VECTOR_FOR_EACH (const struct history_pass, pass, track->cut) {
        put_slice(tracer, lane_of(pass->owner, scheduled), unfinished, pass->start, pass->end);
    }
    free(unfinished);
    put_waits(tracer, index);
    VECTOR_FOR_EACH (const struct history_point, mark, track->marks) {
        put_instant(tracer, LANE_MARKS, tracer->names[index], mark->time);
    }
    VECTOR_FOR_EACH (const struct history_point, point, track->values) {
        start_event(tracer, 'C', 0, tracer->names[index], nanoseconds(tracer, point->time));
        buffer_printf(tracer->out, ",\"args\":{\"value\":%" PRId32 "}}", point->value);
    }
}

/* Frees the name. */
static void put_name(struct tracer *tracer, uint32_t lane, char *name)
{
    char *json = quoted(name);
    start_event(tracer, 'M', lane, lane == 0 ? "\"process_name\"" : "\"thread_name\"", 0);
    buffer_printf(tracer->out, ",\"args\":{\"name\":%s}}", json);
    free(json);
}

static void name_lanes(struct tracer *tracer, uint32_t lane_count)
{
    static const char *const fixed[FIRST_TRACK_LANE] = {"", "On the core", "Interrupts masked",
                                                        "Samples", "Marks"};
    put_name(tracer, 0, string_format("Core %" PRIu32, tracer->history->core));
    for (uint32_t lane = LANE_CORE; lane < lane_count; lane++) {
        if (tracer->lanes_used[lane] && lane < FIRST_TRACK_LANE) {
            put_name(tracer, lane, string_copy(fixed[lane]));
        } else if (tracer->lanes_used[lane]) {
            uint32_t track = (lane - FIRST_TRACK_LANE) / 2;
            put_name(tracer, lane,
                     string_format("%s%s", tracer->history->tracks.items[track].name,
                                   lane == lane_of(track, true) ? ": work and waits" : ""));
        }
    }
}

static void put_history(struct buffer *out, const struct report_options *options,
                        const struct history *history, size_t process)
{
    uint32_t count = (uint32_t)history->tracks.count;
    struct tracer tracer = {out,
                            options,
                            history,
                            process,
                            memory_allocate(count, sizeof(char *)),
                            memory_allocate(lane_of(count, false), sizeof(bool))};
    for (uint32_t i = 0; i < count; i++) {
        tracer.names[i] = quoted(string_copy(history->tracks.items[i].name));
    }
    put_core(&tracer);
    put_samples(&tracer);
    for (uint32_t i = 0; i < count; i++) {
        put_track(&tracer, i);
    }
    name_lanes(&tracer, lane_of(count, false));
    for (uint32_t i = 0; i < count; i++) {
        free(tracer.names[i]);
    }
    free(tracer.names);
    free(tracer.lanes_used);
}

bool perfetto_write(struct buffer *out, const struct profile *profile,
                    const struct report_options *options, struct error *error)
{
    if (!timeline_require(profile, error)) {
        return false;
    }
    json_stream_open(out, NULL, '{');
    json_stream_put(out, "displayTimeUnit", json_string("ns"));
    json_stream_open(out, "traceEvents", '[');
    for (size_t i = 0; i < profile->histories.count; i++) {
        put_history(out, options, profile->histories.items[i], i + 1);
    }
    json_stream_close(out, ']');
    json_stream_close(out, '}');
    text_put_string(out, "\n");
    return true;
}
