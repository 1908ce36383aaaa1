/* pprof's profile: a gzipped protocol buffer. Messages that are joined end to end merge, so each
 * item is packed at once as a profile of its own. */
#include <pprof.pb-c.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "report/export/export.h"
#include "report/export/stack_walk.h"
#include "report/places.h"
#include "report/text.h"

#define GZIP_WINDOW_BITS (15 + 16)
#define MAPPING_ID 1

struct frame_entry {
    uint64_t function; /* its id */
    int64_t name;
    uint32_t line;
    uint64_t address;
};

/* A real function and what is inlined there, as its innermost frame and the rest. Its id is its
 * index plus 1. */
struct location {
    uint32_t frame;
    uint32_t outer;
};

struct writer {
    struct buffer bytes;
    const struct profile *profile;
    const struct call_tree *tree;
    int64_t string_count;
    int64_t task_key;
    struct index_map strings;   /* by address: equal texts may stand twice */
    struct index_map functions; /* by name and file */
    struct frame_entry *frames; /* the tree's, and then the gap in a deep stack */
    struct index_map location_index;
    VECTOR(struct location) locations;
};

static void pack(struct writer *writer, const Pprof__Profile *part)
{
    pprof__profile__pack(part,
                         buffer_extend(&writer->bytes, pprof__profile__get_packed_size(part)));
}

static int64_t add_string(struct writer *writer, const char *text)
{
    uint32_t fresh = (uint32_t)writer->string_count;
    uint32_t index = index_map_intern(&writer->strings, (uintptr_t)text, 0, fresh);
    if (index == fresh) {
        struct buffer safe = {0};
        text_put(&safe, text);
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_strings = 1;
        part.strings = (char *[]){safe.size > 0 ? (char *)safe.data : ""};
        pack(writer, &part);
        buffer_free(&safe);
        writer->string_count++;
    }
    return index;
}

static struct frame_entry add_frame(struct writer *writer, const char *name, struct place place)
{
    Pprof__Function function = PPROF__FUNCTION__INIT;
    function.name = add_string(writer, name);
    function.file = place.path != NULL ? add_string(writer, place.path) : 0;
    uint32_t fresh = (uint32_t)writer->functions.count + 1;
    function.id = index_map_intern(&writer->functions, (uint64_t)function.name,
                                   (uint64_t)function.file, fresh);
    if (function.id == fresh) {
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_functions = 1;
        part.functions = (Pprof__Function *[]){&function};
        pack(writer, &part);
    }
    return (struct frame_entry){function.id, function.name, place.line, 0};
}

static void add_frames(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    const struct place nowhere = {.file = NO_INDEX};
    size_t count = writer->tree->frames.count;
    writer->frames = memory_allocate(count + 1, sizeof *writer->frames);
    for (size_t i = 0; i < count; i++) {
        const struct call_frame *frame = &writer->tree->frames.items[i];
        struct place place = {image_file_path(profile->image, frame->file), frame->file,
                              frame->line};
        if (frame->kind == CALL_FRAME_ROW && place.path == NULL) {
            place.path = place_of_row(profile->image, &profile->rows.items[frame->row]).path;
        }
        writer->frames[i] = add_frame(writer, frame->name, place);
        writer->frames[i].address = frame->address;
    }
    writer->frames[count] = add_frame(writer, STACK_WALK_GAP_NAME, nowhere);
}

static uint32_t add_location(struct writer *writer, uint32_t frame, uint32_t outer)
{
    uint32_t fresh = (uint32_t)writer->locations.count;
    uint32_t index = index_map_intern(&writer->location_index, frame, outer, fresh);
    if (index != fresh) {
        return index;
    }
    VECTOR_PUSH(writer->locations, (struct location){frame, outer});

    Pprof__Line lines[STACK_WALK_MAX_DEPTH];
    Pprof__Line *pointers[STACK_WALK_MAX_DEPTH];
    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id = index + 1;
    location.mapping = MAPPING_ID;
    location.address = writer->frames[frame].address;
    location.lines = pointers;
    for (uint32_t at = index; at != NO_INDEX; at = writer->locations.items[at].outer) {
        const struct frame_entry *entry = &writer->frames[writer->locations.items[at].frame];
        Pprof__Line *line = &lines[location.n_lines];
        pprof__line__init(line);
        line->function = entry->function;
        line->line = entry->line;
        pointers[location.n_lines++] = line;
    }
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_locations = 1;
    part.locations = (Pprof__Location *[]){&location};
    pack(writer, &part);
    return index;
}

static void add_sample(struct writer *writer, const struct stack_walk *walk)
{
    Pprof__Label task = PPROF__LABEL__INIT;
    uint64_t ids[STACK_WALK_MAX_DEPTH];
    size_t first = STACK_WALK_MAX_DEPTH;
    uint32_t location = NO_INDEX;
    for (size_t i = 0; i < walk->depth; i++) {
        bool is_gap = walk->frames[i] == NO_INDEX;
        uint32_t frame = is_gap ? (uint32_t)writer->tree->frames.count : walk->frames[i];
        uint32_t kind = is_gap ? CALL_FRAME_OTHER : writer->tree->frames.items[frame].kind;
        if (kind == CALL_FRAME_CONTEXT) {
            task.key = writer->task_key;
            task.text = writer->frames[frame].name;
            continue;
        }
        bool inlined = kind == CALL_FRAME_INLINED && location != NO_INDEX;
        location = add_location(writer, frame, inlined ? location : NO_INDEX);
        first -= !inlined;
        ids[first] = location + 1;
    }

    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.n_locations = STACK_WALK_MAX_DEPTH - first;
    sample.locations = ids + first;
    sample.n_values = 2;
    sample.values = (int64_t[]){(int64_t)walk->samples, (int64_t)walk->nanoseconds};
    sample.n_labels = task.key != 0;
    sample.labels = (Pprof__Label *[]){&task};
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_samples = 1;
    part.samples = (Pprof__Sample *[]){&sample};
    pack(writer, &part);
}

static void add_header(struct writer *writer)
{
    const struct profile_summary *summary = &writer->profile->summary;
    add_string(writer, "");
    writer->task_key = add_string(writer, "task");

    Pprof__Quantity samples = PPROF__QUANTITY__INIT;
    samples.name = add_string(writer, "samples");
    samples.unit = add_string(writer, "count");
    Pprof__Quantity time = PPROF__QUANTITY__INIT;
    time.name = add_string(writer, "cpu");
    time.unit = add_string(writer, "nanoseconds");

    /* With these set, pprof does not look for symbols of its own. */
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = MAPPING_ID;
    mapping.end = UINT64_MAX;
    mapping.file = add_string(writer, image_facts(writer->profile->image)->path);
    mapping.has_functions = mapping.has_files = mapping.has_lines = mapping.has_inlines = true;

    int64_t caveat = add_string(writer, "Stacks are estimated from call counts");
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_quantities = 2;
    part.quantities = (Pprof__Quantity *[]){&samples, &time};
    part.n_mappings = 1;
    part.mappings = (Pprof__Mapping *[]){&mapping};
    part.duration_nanoseconds = (int64_t)text_whole(summary->seconds * 1e9);
    part.period_quantity = &time;
    part.period = summary->rate_hz > 0 ? (int64_t)text_whole(1e9 / summary->rate_hz) : 0;
    part.n_comments = writer->tree->origin == CALL_TREE_ESTIMATED;
    part.comments = &caveat;
    pack(writer, &part);
}

static bool put_gzipped(struct buffer *out, const struct buffer *bytes, struct error *error)
{
    z_stream stream = {.next_in = bytes->data, .avail_in = (uInt)bytes->size};
    if (bytes->size > INT32_MAX || deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS,
                                                MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        return error_set(error, "cannot compress a pprof profile of %zu bytes", bytes->size);
    }
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    stream.next_out = buffer_extend(out, stream.avail_out);
    deflate(&stream, Z_FINISH);
    out->size -= stream.avail_out;
    deflateEnd(&stream);
    return true;
}

bool pprof_write(struct buffer *out, const struct profile *profile,
                 const struct report_options *options, struct error *error)
{
    (void)options;
    unsigned flags = CALL_TREE_INLINES | CALL_TREE_CONTEXTS | CALL_TREE_ADDRESSES;
    struct call_tree tree = {0};
    if (!image_load_inlines(profile->image, error) ||
        !call_tree_build(profile, flags, &tree, error)) {
        return false;
    }
    struct writer writer = {.profile = profile, .tree = &tree};
    add_header(&writer);
    add_frames(&writer);
    struct stack_walk walk;
    stack_walk_start(&walk, profile, &tree);
    while (stack_walk_next(&walk)) {
        add_sample(&writer, &walk);
    }
    bool written = put_gzipped(out, &writer.bytes, error);

    buffer_free(&writer.bytes);
    index_map_free(&writer.strings);
    index_map_free(&writer.functions);
    index_map_free(&writer.location_index);
    free(writer.frames);
    VECTOR_FREE(writer.locations);
    call_tree_free(&tree);
    return written;
}
