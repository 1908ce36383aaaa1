/* Hands the image's sections to libdwarf, and turns its errors into ours. */
#include "image/debug_data.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef Dwarf_Unsigned section_number;
typedef Dwarf_Small byte_order;
typedef Dwarf_Obj_Access_Section_a section_description;
typedef Dwarf_Obj_Access_Methods_a object_methods;
typedef Dwarf_Obj_Access_Interface_a object_interface;
#define SECTION_FIELD(name) as_##name
#define METHOD(name) om_##name
#define BYTE_ORDER_FOR(big) ((big) ? DW_END_big : DW_END_little)
#define finish_object(dwarf) dwarf_object_finish(dwarf)
#else
typedef Dwarf_Half section_number;
typedef Dwarf_Endianness byte_order;
typedef Dwarf_Obj_Access_Section section_description;
typedef Dwarf_Obj_Access_Methods object_methods;
typedef Dwarf_Obj_Access_Interface object_interface;
#define SECTION_FIELD(name) name
#define METHOD(name) name
#define BYTE_ORDER_FOR(big) ((big) ? DW_OBJECT_MSB : DW_OBJECT_LSB)
#define finish_object(dwarf) dwarf_object_finish(dwarf, NULL)
#endif

/* libdwarf spends nothing on other sections, and cannot trip over them. Nor is it shown the last
 * three of these, which line_program.c and range_lists.c read. */
static const char *const section_names[] = {
    "",
    ".debug_info",
    ".debug_abbrev",
    ".debug_line_str",
    ".debug_str",
    ".debug_str_offsets",
    ".debug_addr",
    ".debug_line",
    ".debug_ranges",
    ".debug_rnglists",
};

struct debug_data {
    const struct image *image;
    struct section sections[COUNT_OF(section_names)]; /* copies, read for one pass */
    object_interface interface;
};

static int describe_section(void *object, section_number number, section_description *out,
                            int *error)
{
    (void)error;
    const struct section *section = &((const struct debug_data *)object)->sections[number];
    *out = (section_description){
        .SECTION_FIELD(name) = section->size > 0 ? section_names[number] : "",
        .SECTION_FIELD(size) = section->size,
    };
    return DW_DLV_OK;
}

static int give_section(void *object, section_number number, Dwarf_Small **bytes, int *error)
{
    struct debug_data *data = object;
    struct error ignored;
    if (data->sections[number].size == 0) {
        return DW_DLV_NO_ENTRY;
    }
    if (section_load(data->image, &data->sections[number], &ignored) == NULL) {
        *error = DW_DLE_READ_ERROR;
        return DW_DLV_ERROR;
    }
    *bytes = data->sections[number].data;
    return DW_DLV_OK;
}

static byte_order give_byte_order(void *object)
{
    return BYTE_ORDER_FOR(((const struct debug_data *)object)->image->facts.big_endian);
}

static Dwarf_Small give_word_size(void *object)
{
    return (Dwarf_Small)((const struct debug_data *)object)->image->facts.address_bytes;
}

static Dwarf_Unsigned give_section_count(void *object)
{
    (void)object;
    return COUNT_OF(section_names) - 3;
}

#ifdef DW_LIBDWARF_VERSION_MAJOR
/* What it checks sizes against; compressed sections make that more than the file's. */
static Dwarf_Unsigned give_file_size(void *object)
{
    const struct debug_data *data = object;
    Dwarf_Unsigned size = data->image->file_size;
    for (size_t i = 0; i < COUNT_OF(section_names); i++) {
        size += data->sections[i].size;
    }
    return size;
}
#endif

static const object_methods methods = {
    .METHOD(get_section_info) = describe_section,
    .METHOD(get_byte_order) = give_byte_order,
    .METHOD(get_length_size) = give_word_size,
    .METHOD(get_pointer_size) = give_word_size,
    .METHOD(get_section_count) = give_section_count,
    .METHOD(load_section) = give_section,
#ifdef DW_LIBDWARF_VERSION_MAJOR
    .METHOD(get_filesize) = give_file_size,
#endif
};

static void release(struct debug_state *state)
{
    struct source_map *map = state->source;
    VECTOR_FOR_EACH (char *, path, map->paths) {
        free(*path);
    }
    VECTOR_FOR_EACH (struct described_function, function, map->functions) {
        free(function->name);
    }
    VECTOR_FREE(map->functions);
    VECTOR_FREE(map->bodies);
    VECTOR_FREE(map->sequences);
    VECTOR_FREE(map->discriminators);
    VECTOR_FREE(map->units);
    VECTOR_FREE(map->unit_files);
    VECTOR_FREE(map->paths);
    string_map_free(&map->path_index);
    VECTOR_FREE(map->lines);
    VECTOR_FREE(map->calls);
    VECTOR_FREE(map->runs);
    free(map);
}

struct source_map *source_map_of(const struct image *image)
{
    if (image->debug->source == NULL) {
        image->debug->source = memory_allocate(1, sizeof(struct source_map));
        image->debug->release = release;
    }
    return image->debug->source;
}

void image_forgive_debug_data(const struct image *image,
                              void (*warn)(const char *format, ...) PRINTF_LIKE(1))
{
    source_map_of(image)->warn = warn;
}

bool source_map_verdict(struct source_map *map, struct error *error)
{
    if (map->damaged && map->warn == NULL) {
        return error_set(error, "%s", map->failure.message);
    }
    if (map->damaged && !map->warned) {
        map->warned = true;
        map->warn("%s; going on without the source lines and inlined functions that it holds",
                  map->failure.message);
    }
    return true;
}

bool dwarf_pass_start(struct dwarf_pass *pass, const struct image *image)
{
    struct debug_data *data = memory_allocate(1, sizeof *data);
    *pass = (struct dwarf_pass){.image = image, .map = source_map_of(image), .data = data};
    if (!image->facts.has_debug_info) {
        return false;
    }
    data->image = image;
    data->interface = (object_interface){data, &methods};
    for (size_t i = 1; i < COUNT_OF(section_names); i++) {
        const struct section *section = debug_section_named(image, section_names[i]);
        if (section != NULL) {
            data->sections[i] = *section;
            data->sections[i].data = NULL;
        }
        struct error error;
        pass->section = section_names[i];
        if (section_is_packed(&data->sections[i]) &&
            !section_unpack(image, &data->sections[i], &error)) {
            dwarf_pass_fail(pass, error.message);
        }
    }
    pass->section = ".debug_info";
    if (pass->failed ||
        !dwarf_pass_got(pass, dwarf_object_init_b(&data->interface, NULL, NULL, DW_GROUPNUMBER_ANY,
                                                  &pass->dwarf, &pass->cause))) {
        pass->dwarf = NULL;
    }
    return pass->dwarf != NULL;
}

void dwarf_pass_end(struct dwarf_pass *pass)
{
    if (pass->dwarf != NULL) {
        finish_object(pass->dwarf);
    }
    for (size_t i = 0; i < COUNT_OF(section_names); i++) {
        free(pass->data->sections[i].data);
    }
    free(pass->data);
}

void dwarf_pass_fail(struct dwarf_pass *pass, const char *reason)
{
    pass->failed = true;
    if (!pass->map->damaged) {
        pass->map->damaged = true;
        error_set(&pass->map->failure,
                  "%s: unreadable debug data in %s at offset 0x%" PRIx64 " (%s)",
                  pass->image->facts.path, pass->section, pass->offset, reason);
    }
}

bool dwarf_pass_got(struct dwarf_pass *pass, int result)
{
    if (result == DW_DLV_ERROR) {
        dwarf_pass_fail(pass, pass->cause != NULL ? dwarf_errmsg_by_number(dwarf_errno(pass->cause))
                                                  : "libdwarf gives no reason");
        if (pass->cause != NULL) {
            dwarf_dealloc_error(pass->dwarf, pass->cause);
        }
        pass->cause = NULL;
    }
    return result == DW_DLV_OK;
}

struct cursor dwarf_pass_section(struct dwarf_pass *pass, const char *name)
{
    struct error error;
    size_t i = 0;
    while (strcmp(section_names[i], name) != 0) {
        i++;
    }
    if (section_load(pass->image, &pass->data->sections[i], &error) == NULL) {
        dwarf_pass_fail(pass, error.message);
    }
    return section_cursor(pass->image, &pass->data->sections[i]);
}
