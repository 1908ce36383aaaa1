/* Source and machine code with the time of each line and instruction in the margin. */
#include "base/memory.h"
#include "image/disassembly.h"
#include "report/columns.h"
#include "report/gprof/listing.h"
#include "report/source_text.h"
#include "report/text.h"

#define CONTEXT_LINES 3
#define MARGIN 18

/* The time of a line within a file, or of a whole file or function. */
struct heat {
    uint32_t owner;
    uint32_t line;
    double seconds;
};

typedef VECTOR(struct heat) heat_list;

struct sheet {
    struct listing listing;
    struct source_shelf shelf;

    /* Times are multiples of a sample's, so the same few margins serve a great many lines. */
    struct index_map margin_offsets;
    struct buffer margins;
};

static struct sheet start_sheet(struct buffer *out, const struct profile *profile,
                                const struct report_options *options)
{
    return (struct sheet){.listing = listing_start(out, profile, options),
                          .shelf = {.image = profile->image, .search = options->sources}};
}

static void free_sheet(struct sheet *sheet)
{
    source_shelf_free(&sheet->shelf);
    index_map_free(&sheet->margin_offsets);
    buffer_free(&sheet->margins);
}

static int compare_positions(const void *left, const void *right)
{
    const struct heat *a = left;
    const struct heat *b = right;
    return a->owner != b->owner ? COMPARE(a->owner, b->owner) : COMPARE(a->line, b->line);
}

static int compare_times(const void *left, const void *right)
{
    const struct heat *a = left;
    const struct heat *b = right;
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds)
                                    : compare_positions(left, right);
}

static void add_heat(heat_list *list, struct index_map *seen, struct heat heat)
{
    uint32_t index = index_map_intern(seen, heat.owner, heat.line, (uint32_t)list->count);
    if (index == list->count) {
        VECTOR_PUSH(*list, heat);
    } else {
        list->items[index].seconds += heat.seconds;
    }
}

/* -A and -J choose functions here too. */
static bool is_wanted(const struct listing *listing, const struct profile_address *address)
{
    return symspec_passes(&listing->options->annotated, listing->image,
                          &listing->profile->rows.items[address->row]);
}

static void put_margin(struct sheet *sheet, double seconds)
{
    const struct listing *listing = &sheet->listing;
    listing_drain(listing);
    if (seconds == 0) {
        column_blank(listing->out, MARGIN);
        return;
    }
    uint64_t key;
    memcpy(&key, &seconds, sizeof key);
    uint32_t offset =
        index_map_intern(&sheet->margin_offsets, key, 0, (uint32_t)sheet->margins.size);
    if (offset == sheet->margins.size) {
        buffer_printf(&sheet->margins, "%7s %10s",
                      text_percent(seconds / listing->profile->summary.firmware_seconds).text,
                      text_time(seconds).text);
        buffer_extend(&sheet->margins, 1);
    }
    column_word(listing->out, (const char *)sheet->margins.data + offset);
}

static void put_title(const struct listing *listing, const char *name, double seconds)
{
    text_put_string(listing->out, "*** ");
    text_put(listing->out, name);
    buffer_printf(listing->out, ": %s, %s\n",
                  text_percent(seconds / listing->profile->summary.firmware_seconds).text,
                  text_time(seconds).text);
}

static void put_source_line(struct sheet *sheet, const struct source_text *source, uint32_t line,
                            double seconds)
{
    struct buffer *out = sheet->listing.out;
    struct source_line text = source_text_line(source, line);
    put_margin(sheet, seconds);
    column_count(out, line, 7);
    column_word(out, " | ");
    text_put_source(out, text.text, text.length);
    column_word(out, "\n");
}

/* The lines with time, from `first` up to `end`, each with a few around it. */
static void put_file(struct sheet *sheet, const struct source_text *source,
                     const struct heat *first, const struct heat *end)
{
    const struct listing *listing = &sheet->listing;
    uint64_t context = listing->options->all_lines ? UINT32_MAX : CONTEXT_LINES;
    uint64_t printed = 0;
    for (const struct heat *heat = first; heat < end; heat++) {
        uint64_t from = MAX(printed + 1, heat->line - MIN(heat->line, context));
        uint64_t to = heat + 1 < end ? heat[1].line - 1 : UINT32_MAX;
        to = MIN(MIN(to, heat->line + context), source->lines.count);
        if (heat->line > source->lines.count) {
            from = to = heat->line;
        }
        if (printed > 0 && from > printed + 1) {
            buffer_printf(listing->out, "%*s\n", MARGIN + 7, "...");
        }
        for (printed = from; printed <= to; printed++) {
            put_source_line(sheet, source, (uint32_t)printed,
                            printed == heat->line ? heat->seconds : 0);
        }
        printed = to;
    }
    text_put_string(listing->out, "\n");
}

bool source_write(struct buffer *out, const struct profile *profile,
                  const struct report_options *options, struct error *error)
{
    struct sheet sheet = start_sheet(out, profile, options);
    if (!listing_require_lines(&sheet.listing, error)) {
        return false;
    }
    heat_list lines = {0};
    struct index_map seen = {0};
    double unplaced = 0;
    VECTOR_FOR_EACH (const struct profile_address, address, profile->addresses) {
        const struct image_line *line = image_line_at(profile->image, address->address);
        if (!is_wanted(&sheet.listing, address)) {
            continue;
        }
        if (line->file == NO_INDEX || line->line == 0) {
            unplaced += address->seconds;
        } else {
            add_heat(&lines, &seen, (struct heat){line->file, line->line, address->seconds});
        }
    }
    index_map_free(&seen);
    VECTOR_SORT(lines, compare_positions);

    heat_list files = {0}; /* `line` is the index of the file's first in `lines` */
    for (uint32_t i = 0; i < lines.count; i++) {
        if (i == 0 || lines.items[i].owner != lines.items[i - 1].owner) {
            VECTOR_PUSH(files, (struct heat){lines.items[i].owner, i, 0});
        }
        files.items[files.count - 1].seconds += lines.items[i].seconds;
    }
    VECTOR_SORT(files, compare_times);

    listing_put_preface(&sheet.listing);
    VECTOR_FOR_EACH (const struct heat, file, files) {
        const struct heat *first = &lines.items[file->line];
        const struct heat *end = first;
        while (end < lines.items + lines.count && end->owner == file->owner) {
            end++;
        }
        const struct source_text *source = source_shelf_get(&sheet.shelf, file->owner);
        put_title(&sheet.listing, image_file_path(profile->image, file->owner), file->seconds);
        if (source->found) {
            put_file(&sheet, source, first, end);
        } else {
            text_put_string(out, "(the file was not found; try -I FOLDER or --prefix-map)\n\n");
        }
    }
    if (unplaced > 0) {
        put_title(&sheet.listing, "<no source>", unplaced);
    }
    free_sheet(&sheet);
    VECTOR_FREE(files);
    VECTOR_FREE(lines);
    return true;
}

static void put_place(struct sheet *sheet, const struct image_line *line)
{
    const struct listing *listing = &sheet->listing;
    struct source_line text =
        source_text_line(source_shelf_get(&sheet->shelf, line->file), line->line);
    while (text.length > 0 && (*text.text == ' ' || *text.text == '\t')) {
        text = (struct source_line){text.text + 1, text.length - 1};
    }
    text_put_repeated(listing->out, ' ', MARGIN + 2);
    text_put_string(listing->out, "; ");
    text_put(listing->out, listing_path(listing, image_file_path(listing->image, line->file)));
    column_word(listing->out, ":");
    column_decimal(listing->out, line->line);
    column_blank(listing->out, text.length > 0 ? 2 : 0);
    text_put_source(listing->out, text.text, text.length);
    text_put_string(listing->out, "\n");
}

static void put_instruction(struct sheet *sheet, const struct instruction_text *instruction,
                            double seconds)
{
    const struct listing *listing = &sheet->listing;
    put_margin(sheet, seconds);
    size_t padding = 2;
    for (uint64_t bound = 0x10000000; bound > MAX(instruction->address, 1); bound >>= 4) {
        padding++;
    }
    column_blank(listing->out, padding);
    column_hexadecimal(listing->out, instruction->address);
    column_blank(listing->out, 2);
    text_put(listing->out, instruction->text);
    if (instruction->target != NO_INDEX) {
        size_t count;
        text_put_string(listing->out, " <");
        text_put(listing->out, image_functions(listing->image, &count)[instruction->target].name);
        text_put_string(listing->out, ">");
    }
    text_put_string(listing->out, "\n");
}

static void put_function(struct sheet *sheet, const struct heat *heat)
{
    const struct listing *listing = &sheet->listing;
    size_t count;
    const struct image_function *function = &image_functions(listing->image, &count)[heat->owner];
    const struct profile_row *row = &listing->profile->rows.items[heat->line];
    put_title(listing, function->source == heat->owner ? row->name : function->name, heat->seconds);
    struct disassembly code = {0};
    image_disassemble(listing->image, heat->owner, &code);
    struct profile_span span = profile_addresses_in(listing->profile, function->address,
                                                    function->address + function->size);
    const struct profile_address *next = &listing->profile->addresses.items[span.first];
    const struct profile_address *end = next + span.count;
    const struct image_line *shown = NULL;
    VECTOR_FOR_EACH (const struct instruction_text, instruction, code.instructions) {
        const struct image_line *line = image_line_at(listing->image, instruction->address);
        if (line != shown && line->file != NO_INDEX) {
            put_place(sheet, line);
        }
        shown = line;
        double seconds = 0;
        for (; next < end && next->address < instruction->address + instruction->size; next++) {
            seconds += next->seconds;
        }
        put_instruction(sheet, instruction, seconds);
    }
    text_put_string(listing->out, "\n");
    VECTOR_FREE(code.instructions);
}

bool disassembly_write(struct buffer *out, const struct profile *profile,
                       const struct report_options *options, struct error *error)
{
    struct sheet sheet = start_sheet(out, profile, options);
    if (!image_load_lines(profile->image, error)) {
        return false;
    }
    heat_list functions = {0}; /* `line` is a row of the function */
    VECTOR_FOR_EACH (const struct profile_address, address, profile->addresses) {
        uint32_t function = image_function_at(profile->image, address->address);
        if (function == NO_INDEX || !is_wanted(&sheet.listing, address)) {
            continue;
        }
        if (functions.count == 0 || functions.items[functions.count - 1].owner != function) {
            VECTOR_PUSH(functions, (struct heat){function, address->row, 0});
        }
        functions.items[functions.count - 1].seconds += address->seconds;
    }
    VECTOR_SORT(functions, compare_times);

    listing_put_preface(&sheet.listing);
    const char *limit = image_disassembly_limit(profile->image);
    if (limit != NULL) {
        buffer_printf(out, "%s\n\n", limit);
    }
    VECTOR_FOR_EACH (const struct heat, function, functions) {
        put_function(&sheet, function);
    }
    free_sheet(&sheet);
    VECTOR_FREE(functions);
    return true;
}
