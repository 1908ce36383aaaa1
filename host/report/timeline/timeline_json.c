/* The figures of each timeline, for scripts and for the page. Events are in the Perfetto trace. */
#include "report/json_stream.h"
#include "report/timeline/masks.h"
#include "report/timeline/timeline.h"
#include "report/timeline/words.h"

#define MASK_SITES 20U
#define STACK_FUNCTIONS 64U

static json_t *seconds(const struct history *history, double ticks)
{
    return json_from_real(history_seconds(history, ticks));
}

static json_t *seconds_if_any(const struct history *history, bool any, double ticks)
{
    return any ? seconds(history, ticks) : json_null();
}

/* Empties the buffer. */
static json_t *text_of(struct buffer *text)
{
    json_t *value = json_from_name((const char *)text->data);
    buffer_free(text);
    return value;
}

static json_t *name_of_track(const struct history *history, uint32_t track)
{
    return json_from_name(track != NO_INDEX ? history->tracks.items[track].name : NULL);
}

static json_t *spread_of(const struct history *history, const struct history_spread *spread)
{
    if (spread->count == 0) {
        return json_null();
    }
    return JSON_RECORD({"count", json_from_count(spread->count)},
                       {"minimum", seconds(history, (double)spread->minimum)},
                       {"mean", seconds(history, spread->mean)},
                       {"p99", seconds(history, (double)spread->p99)},
                       {"maximum", seconds(history, (double)spread->maximum)});
}

static json_t *part_of(const struct history *history, const struct part *part)
{
    struct buffer stack = {0};
    if (part->node != NO_INDEX) {
        words_put_stack(&stack, history, part->node, STACK_FUNCTIONS);
    }
    bool waiting = part->kind == PART_WAITING;
    return JSON_RECORD({"state", json_string(name_of_part_kind(part->kind))},
                       {"seconds", seconds(history, (double)part->ticks)},
                       {"on_core", name_of_track(history, part->track)},
                       {"reason", json_from_name(waiting ? name_of_wait(part->reason) : NULL)},
                       {"object", name_of_track(history, part->object)},
                       {"stack", text_of(&stack)});
}

static json_t *worst_of(const struct history *history, const struct history_track *track)
{
    bool cut;
    const struct history_pass *pass = history_worst(track, &cut);
    if (pass == NULL) {
        return json_null();
    }
    part_list parts = history_explain(history, pass);
    json_t *list = json_array();
    VECTOR_FOR_EACH (const struct part, part, parts) {
        json_array_append_new(list, part_of(history, part));
    }
    struct buffer text = {0};
    words_put_pass(&text, history, track, pass, cut, &parts);
    VECTOR_FREE(parts);
    return JSON_RECORD({"start", seconds(history, (double)pass->start)},
                       {"seconds", seconds(history, (double)history_elapsed(pass))},
                       {"finished", json_boolean(!cut)}, {"text", text_of(&text)}, {"parts", list});
}

static json_t *whole_run_of(const struct history *history, const struct history_track *track)
{
    if (!track->counted) {
        return json_null();
    }
    return JSON_RECORD({"count", json_from_count(track->counted_passes)},
                       {"maximum", seconds(history, (double)track->counted_longest)},
                       {"over_budget", json_from_count(track->counted_over)});
}

static void write_tracks(struct buffer *out, const struct history *history)
{
    json_stream_open(out, "tracks", '[');
    VECTOR_FOR_EACH (const uint32_t, index, history->ranking) {
        const struct history_track *track = &history->tracks.items[*index];
        bool context = history_is_context(track);
        // clang-format off
        json_stream_put(out, NULL, JSON_RECORD(
            {"name", json_from_name(track->name)},
            {"kind", json_string(name_of_track_kind(track->kind))},
            {"on_core", seconds_if_any(history, context, (double)track->running)},
            {"elapsed", spread_of(history, &track->elapsed)},
            {"ready_to_running", spread_of(history, &track->latency)},
            {"period", seconds_if_any(history, track->period > 0, track->period)},
            {"jitter", seconds_if_any(history, track->period > 0, track->jitter)},
            {"budget", seconds_if_any(history, track->budget > 0, (double)track->budget)},
            {"whole_run", whole_run_of(history, track)},
            {"marks", json_from_count(track->marks.count)},
            {"values", json_from_count(track->values.count)},
            {"worst", worst_of(history, track)}));
        // clang-format on
    }
    json_stream_close(out, ']');
}

static void write_masks(struct buffer *out, const struct profile *profile,
                        const struct history *history)
{
    json_stream_open(out, "masked", '[');
    mask_sites sites = mask_sites_find(profile, history, MASK_SITES);
    VECTOR_FOR_EACH (const struct mask_site, site, sites) {
        const struct history_mask *mask = site->longest;
        json_stream_put(
            out, NULL,
            JSON_RECORD({"where", json_from_name(site->where)},
                        {"count", json_from_count(site->count)},
                        {"start", seconds(history, (double)mask->start)},
                        {"seconds", seconds(history, (double)(mask->end - mask->start))},
                        {"at_least", json_boolean(mask->masked_at == NO_INDEX)}));
    }
    mask_sites_free(&sites);
    json_stream_close(out, ']');
}

static void write_interruptions(struct buffer *out, const struct history *history)
{
    json_stream_open(out, "gaps", '[');
    VECTOR_FOR_EACH (const struct history_gap, gap, history->gaps) {
        json_stream_put(out, NULL,
                        JSON_RECORD({"start", seconds(history, (double)gap->start)},
                                    {"seconds", seconds(history, (double)(gap->end - gap->start))},
                                    {"lost_events", json_from_count(gap->lost)},
                                    {"paused", json_boolean(gap->paused)}));
    }
    json_stream_close(out, ']');
    json_stream_open(out, "triggers", '[');
    VECTOR_FOR_EACH (const struct history_trigger, trigger, history->triggers) {
        struct buffer text = {0};
        words_put_trigger(&text, history, trigger);
        json_stream_put(out, NULL,
                        JSON_RECORD({"time", seconds(history, (double)trigger->time)},
                                    {"cause", json_string(name_of_trigger(trigger->cause))},
                                    {"text", text_of(&text)}));
    }
    json_stream_close(out, ']');
}

void timeline_write_json(struct buffer *out, const struct profile *profile)
{
    json_stream_open(out, "timelines", '[');
    VECTOR_FOR_EACH (struct history *const, each, profile->histories) {
        const struct history *history = *each;
        json_stream_open(out, NULL, '{');
        json_stream_put(out, "core", json_from_count(history->core));
        json_stream_put(out, "hz", json_from_count(history->hz));
        json_stream_put(out, "start", seconds(history, (double)history->start));
        json_stream_put(out, "end", seconds(history, (double)history->end));
        json_stream_put(out, "events", json_from_count(history->event_count));
        json_stream_put(out, "lost_events", json_from_count(history->lost_events));
        write_tracks(out, history);
        write_masks(out, profile, history);
        write_interruptions(out, history);
        json_stream_close(out, '}');
    }
    json_stream_close(out, ']');
}
