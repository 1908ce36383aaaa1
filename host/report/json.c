#include "report/json.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/call_tree.h"
#include "analysis/losses.h"
#include "analysis/prune.h"
#include "base/memory.h"
#include "base/sort.h"
#include "report/json_stream.h"
#include "report/names.h"
#include "report/places.h"
#include "report/text.h"
#include "report/timeline/timeline.h"

struct writer {
    struct buffer *out;
    const struct profile *profile;
    const uint32_t *positions;            /* of each row in "functions", or NO_INDEX */
    size_t most;                          /* of edges, and of nodes */
    const struct report_options *options; /* NULL to keep all of the text in `out` */
};

static json_t *function_reference(const struct writer *writer, uint32_t row)
{
    return json_from_index(row == NO_INDEX ? NO_INDEX : writer->positions[row]);
}

static json_t *function_name(const struct profile *profile, uint32_t row)
{
    return json_from_name(row == NO_INDEX ? NULL : profile->rows.items[row].name);
}

static json_t *feature_list(uint64_t features)
{
    static const struct {
        enum capture_feature bit;
        const char *name;
    } known[] = {
        {CAPTURE_HAS_CALLS, "calls"},    {CAPTURE_HAS_STACKS, "stacks"},
        {CAPTURE_HAS_TASKS, "tasks"},    {CAPTURE_HAS_TIMING, "timing"},
        {CAPTURE_EMULATED, "emulated"},  {CAPTURE_BY_PCSR, "pcsr"},
        {CAPTURE_BY_HALTING, "halting"}, {CAPTURE_STOPPED, "stopped"},
        {CAPTURE_EXACT, "exact"},
    };
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (features & known[i].bit) {
            json_array_append_new(list, json_string(known[i].name));
        }
    }
    return list;
}

static json_t *fault_of(const struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    if (!(summary->facts.features & CAPTURE_FAULTED)) {
        return json_null();
    }
    return JSON_RECORD({"address", json_from_address(summary->facts.fault_pc)},
                       {"name", function_name(profile, summary->fault_row)});
}

static json_t *load_of(const struct profile_load *load)
{
    return JSON_RECORD({"share", json_from_real(load->share)}, {"low", json_from_real(load->low)},
                       {"high", json_from_real(load->high)},
                       {"with_profiler", json_from_real(load->with_profiler)});
}

static json_t *core_list(const struct profile *profile)
{
    json_t *list = json_array();
    VECTOR_FOR_EACH (const struct profile_core, core, profile->cores) {
        json_array_append_new(list, JSON_RECORD({"seconds", json_from_real(core->seconds)},
                                                {"load", load_of(&core->load)}));
    }
    return list;
}

static json_t *cycles_of(const struct profile *profile, double cycles)
{
    return profile_has_cycles(profile) ? json_from_real(cycles) : json_null();
}

/* These three add what only an exact profile has to a record, and return the record. */
static json_t *with_run_counts(json_t *record, const struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    if (profile_is_exact(profile)) {
        const char *cpu = profile_has_cycles(profile)
                              ? capture_cycle_model_name(summary->facts.cycle_model)
                              : NULL;
        json_object_update_new(
            record, JSON_RECORD({"instructions", json_from_count(summary->work.instructions)},
                                {"cycles", cycles_of(profile, (double)summary->work.cycles)},
                                {"cpu", json_from_name(cpu)}));
    }
    return record;
}

static json_t *with_row_counts(json_t *record, const struct profile *profile, uint32_t row)
{
    if (profile_is_exact(profile)) {
        const struct profile_counts *counts = &profile->counts.items[row];
        json_object_update_new(
            record,
            JSON_RECORD({"instructions", json_from_count(counts->own.instructions)},
                        {"cycles", cycles_of(profile, (double)counts->own.cycles)},
                        {"total_instructions", json_from_count(counts->total.instructions)},
                        {"total_cycles", cycles_of(profile, (double)counts->total.cycles)}));
    }
    return record;
}

static json_t *with_call_cycles(json_t *record, const struct profile *profile,
                                const struct profile_timing *timing)
{
    if (profile_is_exact(profile)) {
        json_object_update_new(
            record, JSON_RECORD({"minimum_cycles", cycles_of(profile, timing->minimum_cycles)},
                                {"mean_cycles", cycles_of(profile, timing->mean_cycles)},
                                {"maximum_cycles", cycles_of(profile, timing->maximum_cycles)}));
    }
    return record;
}

json_t *json_from_summary(const struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    const struct capture_facts *facts = &summary->facts;
    // clang-format off
    json_t *record = JSON_RECORD(
        {"firmware", json_from_name(image_facts(profile->image)->path)},
        {"features", feature_list(facts->features)},
        {"load", summary->events > 0 ? load_of(&summary->load) : json_null()},
        {"cores", core_list(profile)},
        {"seconds", json_from_real(summary->seconds)},
        {"samples", json_from_real(summary->samples)},
        {"events", json_from_real(summary->events)},
        {"rate_hz", json_from_real(summary->rate_hz)},
        {"overhead_seconds", json_from_real(summary->overhead_seconds)},
        {"handler_seconds", json_from_real(summary->handler_seconds)},
        {"returned_seconds", json_from_real(summary->returned_seconds)},
        {"firmware_seconds", json_from_real(summary->firmware_seconds)},
        {"firmware_events", json_from_real(summary->firmware_events)},
        {"idle_seconds", json_from_real(summary->idle_seconds)},
        {"masked_seconds", json_from_real(summary->masked_seconds)},
        {"uncounted_seconds", json_from_real(summary->uncounted_seconds)},
        {"cut_seconds", json_from_real(summary->cut_seconds)},
        {"calls", json_from_count(summary->calls)},
        {"lost_calls", json_from_count(facts->lost_calls)},
        {"calls_complete", json_boolean(!losses_in_calls(facts))},
        {"lost_events", json_from_count(facts->lost_events)},
        {"arc_slots", json_from_count(facts->arc_slots)},
        {"arc_slots_needed", json_from_count(facts->arc_slots_needed)},
        {"sample_table_bytes", json_from_count(facts->sample_table_bytes)},
        {"timer_hz", json_from_count(facts->timer_hz)},
        {"timing_hz", json_from_count(facts->timing_hz)},
        {"timing_hook_ticks", json_from_count(facts->timing_hook_ticks)},
        {"timing_lost_slots", json_from_count(facts->timing_lost_slots)},
        {"timing_lost_depth", json_from_count(facts->timing_lost_depth)},
        {"measured", json_boolean(summary->measured)},
        {"filtered", json_boolean(summary->filtered)},
        {"fault", fault_of(profile)});
    // clang-format on
    return with_run_counts(record, profile);
}

static void write_diagnoses(const struct writer *writer)
{
    VECTOR_FOR_EACH (const struct profile_diagnosis, diagnosis, writer->profile->diagnoses) {
        json_stream_put(writer->out, NULL,
                        JSON_RECORD({"kind", json_string(name_of_diagnosis_kind(diagnosis->kind))},
                                    {"text", json_from_name(diagnosis->text)}));
    }
}

static const char *image_of(const struct profile *profile, const struct profile_row *row)
{
    const char *added = image_also_at(profile->image, row->address);
    return added != NULL ? added : image_facts(profile->image)->path;
}

static void write_functions(const struct writer *writer)
{
    const struct profile *profile = writer->profile;
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        struct place place = place_of_row(profile->image, row);
        bool is_code = row->kind == PROFILE_FUNCTION;
        // clang-format off
        json_t *record = JSON_RECORD(
            {"name", json_from_name(row->name)},
            {"kind", json_string(name_of_row_kind(row->kind))},
            {"symbol", json_from_name(is_code ? row->symbol : NULL)},
            {"address", is_code ? json_from_address(row->address) : json_null()},
            {"image", json_from_name(is_code ? image_of(profile, row) : NULL)},
            {"size", is_code ? json_from_count(row->size) : json_null()},
            {"file", json_from_name(place.path)},
            {"line", place.line > 0 ? json_integer(place.line) : json_null()},
            {"self", json_from_real(row->self)},
            {"total", json_from_real(row->total)},
            {"share", json_from_real(row->share)},
            {"share_low", json_from_real(row->share_low)},
            {"share_high", json_from_real(row->share_high)},
            {"samples", json_from_real(row->samples)},
            {"events", json_from_real(row->events)},
            {"calls", json_from_count(row->calls)},
            {"self_calls", json_from_count(row->self_calls)},
            {"cycle", json_from_index(row->cycle)});
        // clang-format on
        json_stream_put(writer->out, NULL, with_row_counts(record, profile, *index));
    }
}

struct ranked_edge {
    uint64_t time;
    const struct profile_edge *edge;
};

/* Edges and nodes come in hundreds of thousands and hold only numbers, which printf writes several
 * times faster than Jansson. */
static void write_edges(const struct writer *writer)
{
    VECTOR(struct ranked_edge) edges = {0};
    VECTOR_FOR_EACH (const struct profile_edge, edge, writer->profile->edges) {
        VECTOR_PUSH(edges, (struct ranked_edge){longest_first(edge->self + edge->children), edge});
    }
    if (edges.count > writer->most) {
        VECTOR_SORT_BY_KEY(edges);
        edges.count = writer->most;
    }
    VECTOR_FOR_EACH (const struct ranked_edge, ranked, edges) {
        const struct profile_edge *edge = ranked->edge;
        json_stream_next_of_many(writer->out, writer->options);
        buffer_printf(writer->out,
                      "{\"caller\":%" PRIu32 ",\"callee\":%" PRIu32 ",\"calls\":%" PRIu64
                      ",\"self\":%.10g,\"children\":%.10g}",
                      writer->positions[edge->caller], writer->positions[edge->callee], edge->calls,
                      edge->self, edge->children);
    }
    VECTOR_FREE(edges);
}

static void write_node(struct buffer *out, const struct call_node *node)
{
    if (node->parent == NO_INDEX) {
        text_put_string(out, "{\"parent\":null");
    } else {
        buffer_printf(out, "{\"parent\":%" PRIu32, node->parent);
    }
    buffer_printf(out, ",\"frame\":%" PRIu32 ",\"self\":%.10g,\"total\":%.10g}", node->frame,
                  node->self, node->total);
}

static void write_contexts(const struct writer *writer)
{
    VECTOR_FOR_EACH (const struct profile_context, context, writer->profile->contexts) {
        json_stream_put(writer->out, NULL,
                        JSON_RECORD({"name", json_from_name(context->name)},
                                    {"kind", json_string(name_of_context_kind(context->kind))},
                                    {"id", json_from_address(context->id)},
                                    {"core", json_integer(context->core)},
                                    {"selected", json_boolean(context->selected)},
                                    {"seconds", json_from_real(context->seconds)},
                                    {"idle_seconds", json_from_real(context->idle_seconds)},
                                    {"events", json_from_real(context->events)},
                                    {"share", json_from_real(context->share)}));
    }
}

static void write_masked_ends(const struct writer *writer)
{
    VECTOR_FOR_EACH (const struct profile_address, end, writer->profile->masked_ends) {
        json_stream_put(writer->out, NULL,
                        JSON_RECORD({"address", json_from_address(end->address)},
                                    {"name", function_name(writer->profile, end->row)},
                                    {"seconds", json_from_real(end->seconds)}));
    }
}

static void write_timings(const struct writer *writer)
{
    VECTOR_FOR_EACH (const struct profile_timing, timing, writer->profile->timings) {
        const char *kind = timing->row == NO_INDEX ? "region" : "function";
        // clang-format off
        json_t *record = JSON_RECORD(
            {"name", json_from_name(timing->name)},
            {"kind", json_string(kind)},
            {"function", function_reference(writer, timing->row)},
            {"hits", json_from_count(timing->hits)},
            {"own", json_from_real(timing->own)},
            {"total", json_from_real(timing->total)},
            {"minimum", json_from_real(timing->minimum)},
            {"mean", json_from_real(timing->mean)},
            {"maximum", json_from_real(timing->maximum)});
        // clang-format on
        json_stream_put(writer->out, NULL, with_call_cycles(record, writer->profile, timing));
    }
}

static void write_tree(const struct writer *writer, const struct call_tree *tree)
{
    struct buffer *out = writer->out;
    json_stream_open(out, "tree", '{');
    json_stream_put(out, "origin", json_string(name_of_tree_origin(tree->origin)));
    json_stream_open(out, "frames", '[');
    VECTOR_FOR_EACH (const struct call_frame, frame, tree->frames) {
        json_stream_put(out, NULL,
                        JSON_RECORD({"name", json_from_name(frame->name)},
                                    {"kind", json_string(name_of_frame_kind(frame->kind))},
                                    {"function", function_reference(writer, frame->row)}));
    }
    json_stream_close(out, ']');
    json_stream_open(out, "nodes", '[');
    VECTOR_FOR_EACH (const struct call_node, node, tree->nodes) {
        json_stream_next_of_many(writer->out, writer->options);
        write_node(out, node);
    }
    json_stream_close(out, ']');
    json_stream_close(out, '}');
}

void json_write_tree(struct buffer *out, const struct call_tree *tree, const uint32_t *positions)
{
    write_tree(&(struct writer){.out = out, .positions = positions}, tree);
}

uint32_t *json_function_positions(const struct profile *profile)
{
    uint32_t *positions = memory_allocate(profile->rows.count, sizeof *positions);
    memset(positions, 0xff, profile->rows.count * sizeof *positions);
    for (uint32_t i = 0; i < profile->ranking.count; i++) {
        positions[profile->ranking.items[i]] = i;
    }
    return positions;
}

static bool write_members(struct writer writer, struct error *error)
{
    static const struct {
        const char *key;
        void (*write_items)(const struct writer *writer);
    } lists[] = {
        {"diagnoses", write_diagnoses}, {"functions", write_functions},
        {"edges", write_edges},         {"contexts", write_contexts},
        {"timings", write_timings},     {"masked_ends", write_masked_ends},
    };
    struct buffer *out = writer.out;
    const struct profile *profile = writer.profile;
    struct call_tree tree = {0};
    if (!image_load_inlines(profile->image, error) ||
        !call_tree_build(profile, CALL_TREE_INLINES | CALL_TREE_CONTEXTS, &tree, error)) {
        return false;
    }
    uint32_t *positions = json_function_positions(profile);
    writer.positions = positions;

    json_stream_put(out, "format", json_string("bareprof-report"));
    json_stream_put(out, "version", json_integer(JSON_REPORT_VERSION));
    json_stream_put(out, "summary", json_from_summary(profile));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        json_stream_open(out, lists[i].key, '[');
        lists[i].write_items(&writer);
        json_stream_close(out, ']');
    }
    timeline_write_json(out, profile);
    if (tree.nodes.count > writer.most) {
        struct call_tree pruned = call_tree_pruned(&tree, writer.most, NULL);
        write_tree(&writer, &pruned);
        call_tree_free(&pruned);
    } else {
        write_tree(&writer, &tree);
    }
    free(positions);
    call_tree_free(&tree);
    return true;
}

bool json_write_members(struct buffer *out, const struct profile *profile, size_t most,
                        struct error *error)
{
    return write_members((struct writer){.out = out, .profile = profile, .most = most}, error);
}

bool json_write(struct buffer *out, const struct profile *profile,
                const struct report_options *options, struct error *error)
{
    json_stream_open(out, NULL, '{');
    struct writer writer = {.out = out, .profile = profile, .most = SIZE_MAX, .options = options};
    bool written = write_members(writer, error);
    json_stream_close(out, '}');
    text_put_string(out, "\n");
    return written;
}
