#include "report/html/lanes.h"

#include "analysis/call_tree.h"
#include "analysis/context_times.h"
#include "analysis/prune.h"
#include "base/memory.h"
#include "report/columns.h"
#include "report/json.h"
#include "report/timeline/words.h"

/* A flat list of records of numbers. Each starts with the ticks since the record before. */
struct series {
    struct buffer *out;
    uint64_t time;
};

static struct series open_series(struct buffer *out, const char *key)
{
    json_stream_open(out, key, '[');
    return (struct series){out, 0};
}

static void put_number(struct buffer *out, int64_t number)
{
    if (out->data[out->size - 1] != '[') {
        column_word(out, ",");
    }
    if (number < 0) {
        column_word(out, "-");
    }
    column_decimal(out, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

static void put_index(struct buffer *out, uint32_t index)
{
    put_number(out, index == NO_INDEX ? -1 : (int64_t)index);
}

static void put_time(struct series *series, uint64_t time)
{
    put_number(series->out, (int64_t)(time - series->time));
    series->time = time;
}

static void put_stretch(struct series *series, uint64_t start, uint64_t end)
{
    put_time(series, start);
    put_number(series->out, (int64_t)(end - start));
}

static void write_waits(struct buffer *out, const struct history *history,
                        const struct history_track *track)
{
    struct index_map name_index = {0};
    json_t *names = json_array();
    struct series waits = open_series(out, "waits");
    VECTOR_FOR_EACH (const struct history_wait, wait, track->waits) {
        uint32_t fresh = (uint32_t)name_index.count;
        uint32_t name = index_map_intern(&name_index, wait->object, wait->reason, fresh);
        if (name == fresh) {
            struct buffer text = {0};
            words_put_awaited(&text, history, wait->object, wait->reason);
            json_array_append_new(names,
                                  JSON_RECORD({"name", json_from_name((const char *)text.data)},
                                              {"reason", json_string(name_of_wait(wait->reason))}));
            buffer_free(&text);
        }
        put_stretch(&waits, wait->start, wait->ready);
        put_index(out, name);
    }
    json_stream_close(out, ']');
    json_stream_put(out, "awaited", names);
    index_map_free(&name_index);
}

static void write_track(struct buffer *out, const struct history *history,
                        const struct history_track *track)
{
    json_stream_open(out, NULL, '{');
    struct series series = open_series(out, "passes");
    VECTOR_FOR_EACH (const struct history_pass, pass, track->passes) {
        put_stretch(&series, pass->start, pass->end);
    }
    json_stream_close(out, ']');
    series = open_series(out, "cut");
    VECTOR_FOR_EACH (const struct history_pass, pass, track->cut) {
        put_stretch(&series, pass->start, pass->end);
    }
    json_stream_close(out, ']');
    series = open_series(out, "marks");
    VECTOR_FOR_EACH (const struct history_point, mark, track->marks) {
        put_time(&series, mark->time);
    }
    json_stream_close(out, ']');
    series = open_series(out, "values");
    VECTOR_FOR_EACH (const struct history_point, point, track->values) {
        put_time(&series, point->time);
        put_number(out, point->value);
    }
    json_stream_close(out, ']');
    write_waits(out, history, track);
    json_stream_close(out, '}');
}

static void write_core(struct buffer *out, const struct history *history)
{
    uint32_t *ranks = memory_allocate(history->tracks.count, sizeof *ranks);
    for (uint32_t i = 0; i < history->ranking.count; i++) {
        ranks[history->ranking.items[i]] = i;
    }
    struct series series = open_series(out, "runs");
    VECTOR_FOR_EACH (const struct history_run, run, history->runs) {
        if (history_run_end(history, run) > run->start) {
            put_time(&series, run->start);
            put_index(out, run->track == NO_INDEX ? NO_INDEX : 2 * ranks[run->track] + run->asleep);
        }
    }
    put_time(&series, history->end);
    put_index(out, NO_INDEX);
    json_stream_close(out, ']');
    free(ranks);

    series = open_series(out, "masks");
    VECTOR_FOR_EACH (const struct history_mask, mask, history->masks) {
        put_stretch(&series, mask->start, mask->end);
    }
    json_stream_close(out, ']');
}

static void write_samples(struct buffer *out, const struct profile *profile,
                          const struct history *history, size_t most_nodes)
{
    uint32_t *functions = json_function_positions(profile);
    uint32_t *contexts = context_positions(profile);
    uint32_t *nodes = memory_allocate(history->tree.nodes.count, sizeof *nodes);
    struct call_tree tree = call_tree_pruned(&history->tree, most_nodes, nodes);
    json_write_tree(out, &tree, functions);
    call_tree_free(&tree);

    json_stream_open(out, "places", '[');
    VECTOR_FOR_EACH (const struct history_place, place, history->places) {
        put_index(out, nodes[place->node]);
        put_index(out, place->row != NO_INDEX ? functions[place->row] : NO_INDEX);
        put_index(out, contexts[place->context]);
        put_number(out, (int64_t)place->pc);
    }
    json_stream_close(out, ']');
    struct series series = open_series(out, "samples");
    VECTOR_FOR_EACH (const struct history_sample, sample, history->samples) {
        put_time(&series, sample->time);
        put_number(out, sample->ticks);
        put_index(out, sample->place);
    }
    json_stream_close(out, ']');
    free(nodes);
    free(contexts);
    free(functions);
}

void lanes_write_member(struct buffer *out, const struct profile *profile, size_t most_nodes)
{
    json_stream_open(out, "lanes", '[');
    VECTOR_FOR_EACH (struct history *const, each, profile->histories) {
        const struct history *history = *each;
        json_stream_open(out, NULL, '{');
        json_stream_open(out, "tracks", '[');
        VECTOR_FOR_EACH (const uint32_t, index, history->ranking) {
            write_track(out, history, &history->tracks.items[*index]);
        }
        json_stream_close(out, ']');
        write_core(out, history);
        write_samples(out, profile, history, 1 + most_nodes / profile->histories.count);
        json_stream_close(out, '}');
    }
    json_stream_close(out, ']');
}
