/* Merges the line tables of all units into one sorted table. */
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "image/line_program.h"

/* The lines of one stretch of code. */
struct sequence {
    uint64_t start;
    uint64_t end;
    size_t first;
    size_t count;
    bool whole_object;
};

struct row {
    uint64_t address;
    uint32_t file;
    uint32_t line;
    uint32_t discriminator;
};

struct line_reader {
    struct dwarf_pass pass;
    VECTOR(struct row) rows;
    VECTOR(struct sequence) sequences;
    struct sequence at_zero; /* the best claim to address 0 so far */
    uint64_t at_zero_distance;
    bool whole_object; /* of the unit at hand */
};

static uint32_t intern_path(struct source_map *map, char *path)
{
    uint32_t fresh = (uint32_t)map->paths.count;
    uint32_t index = string_map_intern(&map->path_index, path, strlen(path), fresh);
    if (index == fresh) {
        VECTOR_PUSH(map->paths, path);
    } else {
        free(path);
    }
    return index;
}

static void read_files(struct source_map *map, const struct line_program *program, const char *root,
                       struct compilation_unit *unit)
{
    VECTOR_FOR_EACH (const struct line_file, file, program->files) {
        uint32_t index = NO_INDEX;
        if (file->name != NULL) {
            char *folder = path_resolve(root, file->folder);
            index = intern_path(map, path_resolve(folder, file->name));
            free(folder);
        }
        VECTOR_PUSH(map->unit_files, index);
    }
    unit->file_count = (uint32_t)program->files.count;
}

/* Discarded functions may have the size of the real one at address 0. Its lines are those that
 * start nearest after its declaration. Returns that distance, or UINT64_MAX if it is not in this
 * unit. */
static uint64_t distance_to_first_function(const struct dwarf_pass *outer, Dwarf_Die unit,
                                           uint32_t line)
{
    struct dwarf_pass pass = *outer;
    uint64_t distance = UINT32_MAX; /* nothing is known against it */
    pass.section = ".debug_info";
    pass.offset = 0;
    for (Dwarf_Die die = NULL; (die = entry_next_child(&pass, unit, die)) != NULL;) {
        Dwarf_Half tag = 0;
        Dwarf_Addr start = 1;
        uint64_t declared = 0;
        dwarf_pass_got(&pass, dwarf_tag(die, &tag, &pass.cause));
        if (tag != DW_TAG_subprogram ||
            !dwarf_pass_got(&pass, dwarf_lowpc(die, &start, &pass.cause)) || start != 0) {
            continue;
        }
        if (entry_names_first_function(&pass, die)) {
            entry_number(&pass, die, DW_AT_decl_line, &declared);
            dwarf_dealloc_die(die);
            return line >= declared ? line - declared : UINT32_MAX - 1;
        }
        distance = UINT32_MAX + 1ULL;
    }
    return distance;
}

static void end_sequence(struct line_reader *reader, Dwarf_Die unit, size_t first, uint64_t end)
{
    if (first == reader->rows.count) {
        return;
    }
    struct row opening = reader->rows.items[first];
    struct sequence sequence = {opening.address, end, first, reader->rows.count - first,
                                reader->whole_object};
    if (!code_was_kept(reader->pass.image, sequence.start, end)) {
        reader->rows.count = first;
    } else if (sequence.start != 0) {
        VECTOR_PUSH(reader->sequences, sequence);
    } else {
        uint64_t distance = distance_to_first_function(&reader->pass, unit, opening.line);
        if (distance < reader->at_zero_distance) {
            reader->at_zero_distance = distance;
            reader->at_zero = sequence;
        }
    }
}

/* Of several rows at one address the last holds, and only a change of place needs a row. The first
 * row of a sequence always stays: it tells whose the sequence is. */
static void read_rows(struct line_reader *reader, Dwarf_Die die, struct line_program *program,
                      const struct compilation_unit *unit)
{
    const uint32_t *files = reader->pass.map->unit_files.items;
    size_t first = reader->rows.count;
    while (line_program_next(program)) {
        const struct line_row *row = &program->row;
        if (row->ends_sequence) {
            end_sequence(reader, die, first, row->address);
            first = reader->rows.count;
            continue;
        }
        uint32_t file = row->line != 0 && row->file < unit->file_count
                            ? files[unit->first_file + row->file]
                            : NO_INDEX;
        if (reader->rows.count > first + 1 &&
            reader->rows.items[reader->rows.count - 1].address == row->address) {
            reader->rows.count--;
        }
        const struct row *last =
            reader->rows.count > first ? &reader->rows.items[reader->rows.count - 1] : NULL;
        if (last == NULL || last->file != file || last->line != row->line ||
            last->discriminator != row->discriminator) {
            VECTOR_PUSH(reader->rows,
                        (struct row){row->address, file, row->line, row->discriminator});
        }
    }
    reader->rows.count = first;
}

/* GCC records its options. Of other compilers nothing is known. */
static bool makes_one_section(const char *producer)
{
    return producer != NULL && strncmp(producer, "GNU ", strlen("GNU ")) == 0 &&
           (strncmp(producer, "GNU AS", strlen("GNU AS")) == 0 || strstr(producer, " -") != NULL) &&
           strstr(producer, "-ffunction-sections") == NULL;
}

static void read_unit(struct line_reader *reader, Dwarf_Die die, struct index_map *tables_read)
{
    struct dwarf_pass *pass = &reader->pass;
    struct compilation_unit unit = {.first_file = (uint32_t)pass->map->unit_files.count};
    dwarf_pass_got(pass, dwarf_dieoffset(die, &unit.die, &pass->cause));
    const char *root = entry_string(pass, die, DW_AT_comp_dir);
    reader->whole_object = makes_one_section(entry_string(pass, die, DW_AT_producer));
    uint64_t table_offset;
    if (!entry_number(pass, die, DW_AT_stmt_list, &table_offset)) {
        return;
    }

    uint32_t fresh = (uint32_t)pass->map->units.count;
    uint32_t sharer = index_map_intern(tables_read, table_offset, 0, fresh);
    pass->section = ".debug_line";
    pass->offset = table_offset;
    if (sharer != fresh) {
        unit.first_file = pass->map->units.items[sharer].first_file;
        unit.file_count = pass->map->units.items[sharer].file_count;
    } else {
        struct line_program program;
        if (line_program_open(&program, pass, table_offset)) {
            read_files(pass->map, &program, root != NULL ? root : "", &unit);
            read_rows(reader, die, &program, &unit);
        }
        VECTOR_FREE(program.files);
    }
    VECTOR_PUSH(pass->map->units, unit);
}

static void read_units(struct line_reader *reader)
{
    struct dwarf_pass *pass = &reader->pass;
    struct index_map tables_read = {0};
    Dwarf_Unsigned next = 0;
    for (;; pass->failed = false) {
        Dwarf_Unsigned length;
        Dwarf_Unsigned type_offset;
        Dwarf_Off abbreviations;
        Dwarf_Half version;
        Dwarf_Half sizes[3];
        Dwarf_Half type;
        Dwarf_Sig8 signature;
        Dwarf_Die die = NULL;
        pass->section = ".debug_info";
        pass->offset = next;
        if (!dwarf_pass_got(pass, dwarf_next_cu_header_d(pass->dwarf, true, &length, &version,
                                                         &abbreviations, &sizes[0], &sizes[1],
                                                         &sizes[2], &signature, &type_offset, &next,
                                                         &type, &pass->cause))) {
            break;
        }
        if (type != DW_UT_type &&
            dwarf_pass_got(pass, dwarf_siblingof_b(pass->dwarf, NULL, true, &die, &pass->cause))) {
            read_unit(reader, die, &tables_read);
            dwarf_dealloc_die(die);
        }
    }
    index_map_free(&tables_read);
}

/* Of several rows at one address, the last holds. */
static void append_line(struct source_map *map, struct image_line line)
{
    if (map->lines.count > 0 && map->lines.items[map->lines.count - 1].address == line.address) {
        map->lines.count--;
    }
    const struct image_line *last =
        map->lines.count > 0 ? &map->lines.items[map->lines.count - 1] : NULL;
    if (last == NULL ||
        (last->address < line.address && (last->file != line.file || last->line != line.line))) {
        VECTOR_PUSH(map->lines, line);
    }
}

static void append_row(struct source_map *map, struct row row)
{
    append_line(map, (struct image_line){row.address, row.file, row.line});
    size_t count = map->discriminators.count;
    struct discriminator_run last =
        count > 0 ? map->discriminators.items[count - 1] : (struct discriminator_run){0};
    if (row.address >= last.address && row.discriminator != last.discriminator) {
        VECTOR_PUSH(map->discriminators,
                    (struct discriminator_run){row.address, row.discriminator});
    }
}

/* Where the linker folded copies of a function into one, the first description stands. A sequence
 * that reaches into the next one, as IAR's linker writes them, ends where that begins. */
static void resolve_overlaps(struct line_reader *reader)
{
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct sequence, sequence, reader->sequences) {
        struct sequence *last = kept > 0 ? &reader->sequences.items[kept - 1] : NULL;
        if (last != NULL && (sequence->start == last->start || sequence->end < last->end)) {
            continue;
        }
        if (last != NULL) {
            last->end = MIN(last->end, sequence->start);
        }
        reader->sequences.items[kept++] = *sequence;
    }
    reader->sequences.count = kept;
}

static void merge_sequences(struct line_reader *reader)
{
    if (reader->at_zero.count > 0) {
        VECTOR_PUSH(reader->sequences, reader->at_zero);
    }
    VECTOR_SORT_BY_KEY(reader->sequences);
    resolve_overlaps(reader);
    VECTOR_FOR_EACH (const struct sequence, sequence, reader->sequences) {
        for (size_t i = sequence->first; i < sequence->first + sequence->count; i++) {
            if (reader->rows.items[i].address - sequence->start < sequence->end - sequence->start) {
                append_row(reader->pass.map, reader->rows.items[i]);
            }
        }
        VECTOR_PUSH(reader->pass.map->sequences,
                    (struct line_sequence){sequence->start, sequence->end, sequence->whole_object});
        append_row(reader->pass.map, (struct row){.address = sequence->end, .file = NO_INDEX});
    }
}

bool image_load_lines(const struct image *image, struct error *error)
{
    struct source_map *map = source_map_of(image);
    if (!map->lines_loaded) {
        struct line_reader reader = {.at_zero_distance = UINT64_MAX};
        if (dwarf_pass_start(&reader.pass, image)) {
            read_units(&reader);
        }
        dwarf_pass_end(&reader.pass);
        merge_sequences(&reader);
        map->lines_loaded = true;
        VECTOR_FREE(reader.rows);
        VECTOR_FREE(reader.sequences);
    }
    return source_map_verdict(map, error);
}

const struct image_line *image_lines(const struct image *image, size_t *count)
{
    const struct source_map *map = source_map_of(image);
    *count = map->lines.count;
    return map->lines.items;
}

const struct image_line *image_line_at(const struct image *image, uint64_t address)
{
    static const struct image_line none = {.file = NO_INDEX};
    const struct source_map *map = source_map_of(image);
    size_t count = VECTOR_COUNT_UP_TO(map->lines, address);
    return count > 0 ? &map->lines.items[count - 1] : &none;
}

size_t image_file_count(const struct image *image)
{
    return source_map_of(image)->paths.count;
}

const char *image_file_path(const struct image *image, uint32_t file)
{
    return file != NO_INDEX ? source_map_of(image)->paths.items[file] : NULL;
}
