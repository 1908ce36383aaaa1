/* Valgrind's Callgrind format, for KCachegrind and callgrind_annotate. Costs are nanoseconds.
 *
 * Code inlined from another file is charged to the line that it was inlined at: callgrind_annotate
 * would otherwise list the function once for each file. */
#include <inttypes.h>

#include "analysis/losses.h"
#include "base/memory.h"
#include "report/export/export.h"
#include "report/places.h"
#include "report/text.h"

struct writer {
    struct buffer *out;
    const struct profile *profile;
    struct place *places;       /* of each row */
    bool *row_named;            /* a name is spelled out once, and is a number from then on */
    bool *file_named;           /* by file + 1, so that NO_INDEX is 0 */
    struct index_map call_site; /* one for each caller and callee */
    double spent;
};

static void put_name(struct buffer *out, const char *key, uint32_t id, bool *named,
                     const char *name)
{
    buffer_printf(out, "%s=(%" PRIu32 ")", key, id + 1);
    if (!named[id]) {
        named[id] = true;
        text_put_string(out, " ");
        text_put(out, name);
    }
    text_put_string(out, "\n");
}

static void put_function(struct writer *writer, uint32_t row, const char *file_key, const char *key)
{
    const struct place *place = &writer->places[row];
    put_name(writer->out, file_key, place->file + 1, writer->file_named,
             place->path != NULL ? place->path : "???");
    put_name(writer->out, key, row, writer->row_named, writer->profile->rows.items[row].name);
}

static uint32_t line_in_row(const struct writer *writer, uint32_t row, uint64_t address)
{
    uint32_t file = writer->places[row].file;
    const struct image_line *line = image_line_at(writer->profile->image, address);
    if (line->file == file) {
        return line->line;
    }
    struct image_frame frames[IMAGE_MAX_INLINE_DEPTH];
    size_t count = image_frames_at(writer->profile->image, address, frames);
    for (size_t i = 0; i < count; i++) {
        if (frames[i].file == file) {
            return frames[i].line;
        }
    }
    return 0;
}

static void put_cost(struct writer *writer, uint32_t line, double seconds)
{
    buffer_printf(writer->out, "%" PRIu32 " %" PRIu64 "\n", line,
                  text_whole_step(writer->spent, seconds, 1e9));
    writer->spent += seconds;
}

/* A function's clones lie apart, and the format lets a function come up again. */
static void write_lines(struct writer *writer)
{
    uint32_t row = NO_INDEX;
    uint32_t line = 0;
    double seconds = 0;
    VECTOR_FOR_EACH (const struct profile_address, at, writer->profile->addresses) {
        uint32_t next_line = line_in_row(writer, at->row, at->address);
        if (row != NO_INDEX && (at->row != row || next_line != line)) {
            put_cost(writer, line, seconds);
            seconds = 0;
        }
        if (at->row != row) {
            put_function(writer, at->row, "fl", "fn");
        }
        row = at->row;
        line = next_line;
        seconds += at->seconds;
    }
    if (row != NO_INDEX) {
        put_cost(writer, line, seconds);
    }
}

/* A call needs a count, and readers take the cost after "calls=0" for the caller's own. So an edge
 * that was only seen in stacks counts as one call, and the header says so. */
static void write_call(struct writer *writer, const struct profile_edge *edge)
{
    const struct profile *profile = writer->profile;
    uint32_t site = index_map_find(&writer->call_site, edge->caller, edge->callee);
    uint32_t line = site == NO_INDEX ? writer->places[edge->caller].line
                                     : line_in_row(writer, edge->caller,
                                                   profile->call_sites.items[site].address);
    put_function(writer, edge->callee, "cfi", "cfn");
    buffer_printf(writer->out, "calls=%" PRIu64 " %" PRIu32 "\n%" PRIu32 " %" PRIu64 "\n",
                  MAX(edge->calls, 1), writer->places[edge->callee].line, line,
                  text_whole((edge->self + edge->children) * 1e9));
}

static void write_calls(struct writer *writer, uint32_t index)
{
    const struct profile_row *row = &writer->profile->rows.items[index];
    bool has_no_address = profile_row_is_placeless(row);
    if (has_no_address || row->callees.count > 0 || row->self_calls > 0) {
        put_function(writer, index, "fl", "fn");
    }
    if (has_no_address) {
        put_cost(writer, 0, row->self);
    }
    for (uint32_t i = 0; i < row->callees.count; i++) {
        write_call(writer, &writer->profile->edges.items[row->callees.first + i]);
    }
    if (row->self_calls > 0) {
        write_call(writer, &(struct profile_edge){
                               .caller = index, .callee = index, .calls = row->self_calls});
    }
}

static void write_header(struct buffer *out, const struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    text_put_string(out, "# callgrind format\nversion: 1\ncreator: bareprof " BAREPROF_VERSION
                         "\ncmd: ");
    text_put(out, image_facts(profile->image)->path);
    buffer_printf(out, "\ndesc: Inclusive time: %s\n",
                  summary->measured ? "measured from stacks" : "estimated from call counts");
    if (summary->measured || summary->uncounted_seconds > 0) {
        text_put_string(out, "desc: Calls: 1 where they were not counted\n");
    }
    if (losses_in_calls(&summary->facts)) {
        text_put_string(out, "desc: Call counts: lower bounds\n");
    }
    text_put_string(out, "positions: line\nevent: ns : Time in nanoseconds\nevents: ns\n\n");
}

bool callgrind_write(struct buffer *out, const struct profile *profile,
                     const struct report_options *options, struct error *error)
{
    if (!image_load_inlines(profile->image, error)) {
        return false;
    }
    struct writer writer = {
        .out = out,
        .profile = profile,
        .places = memory_allocate(profile->rows.count, sizeof(struct place)),
        .row_named = memory_allocate(profile->rows.count, sizeof(bool)),
        .file_named = memory_allocate(image_file_count(profile->image) + 1, sizeof(bool)),
    };
    for (size_t i = 0; i < profile->rows.count; i++) {
        writer.places[i] = place_of_row(profile->image, &profile->rows.items[i]);
    }
    for (uint32_t i = 0; i < profile->call_sites.count; i++) {
        const struct profile_call_site *site = &profile->call_sites.items[i];
        index_map_intern(&writer.call_site, site->caller, site->callee, i);
    }

    write_header(out, profile);
    write_lines(&writer);
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        write_calls(&writer, *index);
        report_drain(out, options);
    }
    buffer_printf(out, "\ntotals: %" PRIu64 "\n", text_whole(writer.spent * 1e9));

    free(writer.places);
    free(writer.row_named);
    free(writer.file_named);
    index_map_free(&writer.call_site);
    return true;
}
