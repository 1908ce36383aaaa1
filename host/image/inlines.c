/* Finds every inlined call, and which one is the innermost at each address. */
#include "base/memory.h"
#include "base/sort.h"
#include "image/debug_data.h"

#define DEEPEST_ENTRY 512U

struct call_range {
    uint64_t start;
    uint64_t end;
    uint32_t call;
};

struct inline_reader {
    struct dwarf_pass pass;
    const struct compilation_unit *unit;
    struct unit_bases bases;
    struct address_ranges covered;    /* by the entry at hand */
    VECTOR(struct call_range) ranges; /* a call's come before those of the calls inside it */
    struct index_map name_index;      /* by the offset of the function's description */
};

/* The index in `functions` of the one that an entry is a copy of. */
static uint32_t describe_function(struct inline_reader *reader, Dwarf_Die die)
{
    struct source_map *map = reader->pass.map;
    Dwarf_Off origin = reader->pass.offset;
    entry_reference(&reader->pass, die, DW_AT_abstract_origin, &origin);
    uint32_t fresh = (uint32_t)map->functions.count;
    uint32_t index = index_map_intern(&reader->name_index, origin, 0, fresh);
    if (index == fresh) {
        const char *name = entry_function_name(&reader->pass, die);
        VECTOR_PUSH(map->functions,
                    (struct described_function){string_copy(name != NULL ? name : "<inlined>"),
                                                entry_first_line(&reader->pass, die)});
    }
    return index;
}

/* Returns whether the linker kept it. */
static bool add_subprogram(struct inline_reader *reader, Dwarf_Die die)
{
    entry_ranges(&reader->pass, &reader->bases, die, &reader->covered);
    const struct image_range *first = reader->covered.list.items;
    if (reader->covered.list.count == 0 ||
        !code_was_kept(reader->pass.image, first->start, first->end) ||
        (first->start == 0 && !entry_names_first_function(&reader->pass, die))) {
        return false;
    }
    uint32_t function = describe_function(reader, die);
    VECTOR_FOR_EACH (const struct image_range, range, reader->covered.list) {
        VECTOR_PUSH(reader->pass.map->bodies,
                    (struct function_body){range->start, range->end, function});
    }
    return true;
}

static uint32_t add_call(struct inline_reader *reader, Dwarf_Die die, uint32_t parent)
{
    struct source_map *map = reader->pass.map;
    uint64_t file;
    uint64_t line = 0;
    uint64_t discriminator = 0;
    entry_ranges(&reader->pass, &reader->bases, die, &reader->covered);
    VECTOR_FOR_EACH (const struct image_range, range, reader->covered.list) {
        VECTOR_PUSH(reader->ranges,
                    (struct call_range){range->start, range->end, (uint32_t)map->calls.count});
    }
    entry_number(&reader->pass, die, DW_AT_call_line, &line);
    entry_number(&reader->pass, die, DW_AT_GNU_discriminator, &discriminator);
    bool has_file = line != 0 && entry_number(&reader->pass, die, DW_AT_call_file, &file) &&
                    file < reader->unit->file_count;
    uint32_t function = describe_function(reader, die);
    VECTOR_PUSH(
        map->calls,
        (struct inlined_call){
            .function = function,
            .parent = parent,
            .file = has_file ? map->unit_files.items[reader->unit->first_file + file] : NO_INDEX,
            .line = (uint32_t)line,
            .discriminator = (uint32_t)discriminator,
        });
    return (uint32_t)map->calls.count - 1;
}

/* Types and discarded functions are searched too: a lambda's code is described inside them. */
static void walk(struct inline_reader *reader, Dwarf_Die parent, uint32_t call, bool kept,
                 unsigned depth)
{
    struct dwarf_pass *pass = &reader->pass;
    if (depth > DEEPEST_ENTRY) {
        dwarf_pass_fail(pass, "entries nest more than 512 deep");
    }
    for (Dwarf_Die die = NULL; (die = entry_next_child(pass, parent, die)) != NULL;) {
        Dwarf_Half tag = 0;
        dwarf_pass_got(pass, dwarf_tag(die, &tag, &pass->cause));
        switch (tag) {
        case DW_TAG_subprogram:
            walk(reader, die, NO_INDEX, add_subprogram(reader, die), depth + 1);
            break;
        case DW_TAG_inlined_subroutine:
            walk(reader, die, kept ? add_call(reader, die, call) : NO_INDEX, kept, depth + 1);
            break;
        case DW_TAG_lexical_block:
        case DW_TAG_try_block:
        case DW_TAG_catch_block:
        case DW_TAG_namespace:
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
        case DW_TAG_enumeration_type: /* Rust gives these methods */
            walk(reader, die, call, kept, depth + 1);
            break;
        default:
            break;
        }
    }
}

static void start_run(struct source_map *map, uint64_t address, uint32_t call)
{
    if (map->runs.count > 0 && map->runs.items[map->runs.count - 1].address == address) {
        map->runs.count--;
    }
    VECTOR_PUSH(map->runs, (struct inlined_run){address, call});
}

/* Sweeps over the ranges. Of those that are open, the one that started last is the innermost. */
static void flatten(struct inline_reader *reader)
{
    struct source_map *map = reader->pass.map;
    VECTOR(struct call_range) open = {0};
    VECTOR_SORT_BY_KEY(reader->ranges);
    for (size_t i = 0; i <= reader->ranges.count; i++) {
        uint64_t next = i < reader->ranges.count ? reader->ranges.items[i].start : UINT64_MAX;
        while (open.count > 0 && open.items[open.count - 1].end <= next) {
            uint64_t end = open.items[open.count - 1].end;
            while (open.count > 0 && open.items[open.count - 1].end <= end) {
                open.count--;
            }
            start_run(map, end, open.count > 0 ? open.items[open.count - 1].call : NO_INDEX);
        }
        if (i < reader->ranges.count) {
            VECTOR_PUSH(open, reader->ranges.items[i]);
            start_run(map, next, reader->ranges.items[i].call);
        }
    }
    VECTOR_FREE(open);
}

static void read_units(struct inline_reader *reader)
{
    struct dwarf_pass *pass = &reader->pass;
    VECTOR_FOR_EACH (const struct compilation_unit, unit, pass->map->units) {
        Dwarf_Die die = NULL;
        pass->offset = unit->die;
        pass->failed = false;
        if (dwarf_pass_got(pass,
                           dwarf_offdie_b(pass->dwarf, unit->die, true, &die, &pass->cause))) {
            reader->unit = unit;
            reader->bases = unit_bases_of(pass, die);
            walk(reader, die, NO_INDEX, false, 0);
            dwarf_dealloc_die(die);
        }
    }
}

bool image_load_inlines(const struct image *image, struct error *error)
{
    struct source_map *map = source_map_of(image);
    if (!image_load_lines(image, error)) {
        return false;
    }
    if (!map->inlines_loaded) {
        struct inline_reader reader = {0};
        if (dwarf_pass_start(&reader.pass, image)) {
            read_units(&reader);
        }
        dwarf_pass_end(&reader.pass);
        flatten(&reader);
        VECTOR_SORT_BY_KEY(map->bodies);
        map->inlines_loaded = true;
        VECTOR_FREE(reader.ranges);
        VECTOR_FREE(reader.covered.list);
        index_map_free(&reader.name_index);
    }
    return source_map_verdict(map, error);
}

static const struct described_function *real_function_at(const struct source_map *map,
                                                         uint64_t address)
{
    static const struct described_function none = {0};
    size_t count = VECTOR_COUNT_UP_TO(map->bodies, address);
    return count > 0 && address < map->bodies.items[count - 1].end
               ? &map->functions.items[map->bodies.items[count - 1].function]
               : &none;
}

const char *image_described_function_at(const struct image *image, uint64_t address)
{
    return real_function_at(source_map_of(image), address)->name;
}

size_t image_frames_at(const struct image *image, uint64_t address,
                       struct image_frame frames[IMAGE_MAX_INLINE_DEPTH])
{
    const struct source_map *map = source_map_of(image);
    const struct image_line *line = image_line_at(image, address);
    size_t runs = VECTOR_COUNT_UP_TO(map->runs, address);
    size_t blocks = VECTOR_COUNT_UP_TO(map->discriminators, address);
    size_t depth = 0;
    frames[0] = (struct image_frame){
        .file = line->file,
        .line = line->line,
        .discriminator = blocks > 0 ? map->discriminators.items[blocks - 1].discriminator : 0,
    };
    for (uint32_t at = runs > 0 ? map->runs.items[runs - 1].call : NO_INDEX; at != NO_INDEX;) {
        const struct inlined_call *call = &map->calls.items[at];

        /* A chain that is too deep loses its outer calls, and keeps the real function. */
        if (depth + 1 < IMAGE_MAX_INLINE_DEPTH) {
            frames[depth].name = map->functions.items[call->function].name;
            frames[depth++].first_line = map->functions.items[call->function].first_line;
        }
        frames[depth] = (struct image_frame){
            .file = call->file, .line = call->line, .discriminator = call->discriminator};
        at = call->parent;
    }
    frames[depth].first_line = real_function_at(map, address)->first_line;
    return depth + 1;
}
