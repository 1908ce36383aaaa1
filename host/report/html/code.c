#include "report/html/code.h"

#include <inttypes.h>

#include "analysis/context_times.h"
#include "base/memory.h"
#include "image/disassembly.h"
#include "report/json.h"
#include "report/source_text.h"
#include "report/text.h"

/* A byte of code makes about 30 bytes of page. */
#define MOST_CODE_BYTES (128U << 10)
#define MOST_LINE_BYTES 400
#define CONTEXT_LINES 3

struct used_file {
    uint32_t file;
    VECTOR(uint32_t) lines;
};

struct writer {
    struct buffer *out;
    const struct profile *profile;
    struct index_map file_index;
    VECTOR(struct used_file) files;
};

/* Gives each row that is to be listed its place in the ranking, and the others NO_INDEX. */
static uint32_t *choose_rows(const struct profile *profile)
{
    size_t count;
    const struct image_function *functions = image_functions(profile->image, &count);
    uint64_t *sizes = memory_allocate(profile->rows.count, sizeof *sizes);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = profile_row_at(profile, functions[i].address);
        if (row != NO_INDEX) {
            sizes[row] += functions[i].size;
        }
    }
    uint32_t *positions = json_function_positions(profile);
    uint64_t room = MOST_CODE_BYTES;
    VECTOR_FOR_EACH (const uint32_t, row, profile->ranking) {
        if (sizes[*row] <= room) {
            room -= sizes[*row];
        } else {
            positions[*row] = NO_INDEX;
        }
    }
    free(sizes);
    return positions;
}

/* Returns the file's place in "files". */
static uint32_t use_line(struct writer *writer, const struct image_line *line)
{
    if (line->file == NO_INDEX) {
        return NO_INDEX;
    }
    uint32_t fresh = (uint32_t)writer->files.count;
    uint32_t index = index_map_intern(&writer->file_index, line->file, 0, fresh);
    if (index == fresh) {
        VECTOR_PUSH(writer->files, (struct used_file){.file = line->file});
    }
    VECTOR_PUSH(writer->files.items[index].lines, line->line);
    return index;
}

/* [address, text, seconds, file, line, callee] */
static json_t *instruction_item(struct writer *writer, const struct instruction_text *instruction)
{
    const struct profile *profile = writer->profile;
    struct profile_span span = profile_addresses_in(profile, instruction->address,
                                                    instruction->address + instruction->size);
    double seconds = 0;
    for (uint32_t i = 0; i < span.count; i++) {
        seconds += profile->addresses.items[span.first + i].seconds;
    }
    char *callee = NULL;
    if (instruction->target != NO_INDEX) {
        size_t count;
        callee = image_source_name(
            image_functions(profile->image, &count)[instruction->target].name, true);
    }
    const struct image_line *line = image_line_at(profile->image, instruction->address);
    json_t *item = json_pack("[oooooo]", json_from_address(instruction->address),
                             json_from_name(instruction->text), json_from_real(seconds),
                             json_from_index(use_line(writer, line)), json_from_count(line->line),
                             json_from_name(callee));
    free(callee);
    return item;
}

/* A piece is a function or one of its clones. */
static void write_piece(struct writer *writer, uint32_t function, uint32_t position)
{
    struct disassembly code = {0};
    image_disassemble(writer->profile->image, function, &code);
    json_stream_open(writer->out, NULL, '{');
    json_stream_put(writer->out, "function", json_from_index(position));
    json_stream_open(writer->out, "instructions", '[');
    VECTOR_FOR_EACH (const struct instruction_text, instruction, code.instructions) {
        json_stream_put(writer->out, NULL, instruction_item(writer, instruction));
    }
    json_stream_close(writer->out, ']');
    json_stream_close(writer->out, '}');
    VECTOR_FREE(code.instructions);
}

static int compare_lines(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* {"12": "text"}, for the lines that are used and those around them. */
static json_t *excerpts_of(struct used_file *used, const struct source_text *text)
{
    json_t *lines = json_object();
    struct buffer safe = {0};
    uint64_t next = 1;
    VECTOR_SORT(used->lines, compare_lines);
    VECTOR_FOR_EACH (const uint32_t, middle, used->lines) {
        uint64_t last = MIN((uint64_t)*middle + CONTEXT_LINES, text->lines.count);
        for (next = MAX(next + CONTEXT_LINES, *middle) - CONTEXT_LINES; next <= last; next++) {
            struct source_line line = source_text_line(text, (uint32_t)next);
            text_put_source(&safe, line.text, MIN(line.length, MOST_LINE_BYTES));
            text_put_string(&safe, line.length > MOST_LINE_BYTES ? "..." : "");
            char key[16];
            snprintf(key, sizeof key, "%u", (unsigned)next);
            json_object_set_new(lines, key, json_string(safe.size > 0 ? (char *)safe.data : ""));
            buffer_consume(&safe, safe.size);
        }
    }
    buffer_free(&safe);
    return lines;
}

static void write_files(struct writer *writer, const struct source_search *search)
{
    const struct image *image = writer->profile->image;
    struct source_shelf shelf = {.image = image, .search = search};
    VECTOR_FOR_EACH (struct used_file, used, writer->files) {
        const struct source_text *text = source_shelf_get(&shelf, used->file);
        json_stream_put(writer->out, NULL,
                        JSON_RECORD({"path", json_from_name(image_file_path(image, used->file))},
                                    {"found", json_boolean(text->found)},
                                    {"lines", excerpts_of(used, text)}));
        VECTOR_FREE(used->lines);
    }
    source_shelf_free(&shelf);
}

/* [context, function, address, seconds, events], so that the page can show one task alone. */
static void write_context_times(struct buffer *out, const struct profile *profile,
                                const uint32_t *listed)
{
    bool *detailed = memory_allocate(profile->rows.count, sizeof *detailed);
    for (size_t i = 0; i < profile->rows.count; i++) {
        detailed[i] = listed[i] != NO_INDEX;
    }
    uint32_t *functions = json_function_positions(profile);
    context_time_list times = context_times(profile, detailed);
    VECTOR_FOR_EACH (const struct context_time, time, times) {
        json_stream_next(out, NULL);
        buffer_printf(out, "[%" PRIu32 ",%" PRIu32 ",%" PRIu64 ",%.10g,%.10g]", time->context,
                      functions[time->row], time->address, time->seconds, time->events);
    }
    VECTOR_FREE(times);
    free(functions);
    free(detailed);
}

void code_write_members(struct buffer *out, const struct profile *profile,
                        const struct source_search *search)
{
    struct writer writer = {.out = out, .profile = profile};
    json_stream_open(out, "code", '{');
    json_stream_put(out, "limit", json_from_name(image_disassembly_limit(profile->image)));
    json_stream_put(out, "context_lines", json_integer(CONTEXT_LINES));

    json_stream_open(out, "pieces", '[');
    uint32_t *positions = choose_rows(profile);
    size_t count;
    const struct image_function *functions = image_functions(profile->image, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = profile_row_at(profile, functions[i].address);
        if (row != NO_INDEX && positions[row] != NO_INDEX) {
            write_piece(&writer, i, positions[row]);
        }
    }
    json_stream_close(out, ']');

    json_stream_open(out, "context_times", '[');
    if (profile->contexts.count > 1) {
        write_context_times(out, profile, positions);
    }
    free(positions);
    json_stream_close(out, ']');

    json_stream_open(out, "files", '[');
    write_files(&writer, search);
    json_stream_close(out, ']');
    json_stream_close(out, '}');
    index_map_free(&writer.file_index);
    VECTOR_FREE(writer.files);
}
