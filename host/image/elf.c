/* The file, its header and its sections. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "image/internal.h"

#define HEADER_BYTES 64U
#define OBJECT_FILE 1
#define INDEX_ESCAPE 0xffffU /* the real number is in the first section header */

struct section_table {
    uint64_t offset;
    uint64_t count;
    uint32_t names;
    uint16_t entry_size;
    uint16_t machine;
};

bool image_read(const struct image *image, uint64_t offset, void *into, size_t size,
                struct error *error)
{
    if (offset > image->file_size || size > image->file_size - offset) {
        return error_set(error,
                         "cut short or damaged: %zu bytes at offset 0x%" PRIx64
                         " lie past the end of the file",
                         size, offset);
    }
    if (image->file == NULL) {
        memcpy(into, image->memory + offset, size);
        return true;
    }
    if (fseek(image->file, (long)offset, SEEK_SET) != 0 ||
        fread(into, 1, size, image->file) != size) {
        return error_set(error, "cannot read at offset 0x%" PRIx64 ": %s", offset,
                         ferror(image->file) ? strerror(errno) : "the file has shrunk");
    }
    return true;
}

static struct cursor image_cursor(const struct image *image, const void *data, size_t size)
{
    struct cursor cursor = cursor_over(data, size);
    cursor.big_endian = image->facts.big_endian;
    return cursor;
}

struct cursor section_cursor(const struct image *image, const struct section *section)
{
    return image_cursor(image, section->data, (size_t)section->size);
}

const uint8_t *section_load(const struct image *image, struct section *section, struct error *error)
{
    if (section->data != NULL) {
        return section->data;
    }
    size_t size = (size_t)section->stored_size;
    section->data = memory_resize(NULL, size + 1, 1);
    section->data[size] = 0;
    if (size > 0 && !image_read(image, section->offset, section->data, size, error)) {
        free(section->data);
        section->data = NULL;
    }
    return section->data;
}

static bool read_header(struct image *image, struct section_table *table, struct error *error)
{
    uint8_t bytes[HEADER_BYTES] = {0};
    size_t size = (size_t)MIN(image->file_size, sizeof bytes);
    if (size > 0 && !image_read(image, 0, bytes, size, error)) {
        return false;
    }
    if (memcmp(bytes, "\177ELF", 4) != 0) {
        return error_set(error, "not an ELF file%s; give the linker's output, not a .bin or .hex",
                         size == 0 ? " (it is empty)" : "");
    }
    if (bytes[4] < 1 || bytes[4] > 2 || bytes[5] < 1 || bytes[5] > 2) {
        return error_set(error, "damaged: unknown ELF class or byte order at offset 0x4");
    }
    struct image_facts *facts = &image->facts;
    facts->address_bytes = 4U * bytes[4];
    facts->big_endian = bytes[5] == 2;

    struct cursor header = image_cursor(image, bytes, size);
    cursor_seek(&header, 16);
    uint16_t type = cursor_u16(&header);
    table->machine = cursor_u16(&header);
    cursor_take(&header, 4);
    facts->entry = cursor_number(&header, facts->address_bytes);
    image->segments_offset = cursor_number(&header, facts->address_bytes);
    table->offset = cursor_number(&header, facts->address_bytes);
    facts->elf_flags = cursor_u32(&header);
    cursor_take(&header, 4);
    image->segment_count = cursor_u16(&header);
    table->entry_size = cursor_u16(&header);
    table->count = cursor_u16(&header);
    table->names = cursor_u16(&header);
    if (header.overrun) {
        return error_set(error, "cut short: the ELF header ends at offset 0x%zx", size);
    }
    if (type == OBJECT_FILE) {
        return error_set(error, "an object file; give the linked program");
    }
    if (table->offset != 0 && table->entry_size != 16 + 6 * facts->address_bytes) {
        return error_set(error, "damaged: wrong section header size at offset 0x%zx",
                         header.offset - 6);
    }
    return true;
}

static struct section parse_section(const struct image *image, const uint8_t *entry, size_t size)
{
    size_t word = image->facts.address_bytes;
    struct cursor cursor = image_cursor(image, entry, size);
    struct section section = {.name = ""};
    cursor_take(&cursor, 4);
    section.type = cursor_u32(&cursor);
    section.flags = cursor_number(&cursor, word);
    section.address = cursor_number(&cursor, word);
    section.offset = cursor_number(&cursor, word);
    section.size = cursor_number(&cursor, word);
    section.link = cursor_u32(&cursor);
    return section;
}

/* Sections do not overlap in the file, so their sum bounds all that is ever read. */
static bool add_sections(struct image *image, const struct section_table *table,
                         const uint8_t *entries, struct error *error)
{
    uint64_t room = image->file_size;
    for (size_t i = 0; i < table->count; i++) {
        struct section section =
            parse_section(image, entries + i * table->entry_size, table->entry_size);
        bool stored = section.type != SECTION_NO_BITS && section.type != 0;
        section.stored_size = stored ? section.size : 0;
        if (!stored && !(section.flags & SECTION_ALLOCATED)) {
            section.size = 0;
        }
        if (section.flags & SECTION_ALLOCATED) {
            section.flags &= ~(uint64_t)SECTION_COMPRESSED;
        }
        if (section.stored_size > room || section.address + section.size < section.address ||
            (section.stored_size > 0 && section.offset > image->file_size - section.size)) {
            return error_set(error,
                             "cut short or damaged: section %zu, described at offset 0x%" PRIx64
                             ", does not fit in the file",
                             i, table->offset + i * table->entry_size);
        }
        room -= section.stored_size;
        VECTOR_PUSH(image->sections, section);
    }
    return true;
}

static bool name_sections(struct image *image, const struct section_table *table,
                          const uint8_t *entries, struct error *error)
{
    if (table->names >= table->count ||
        image->sections.items[table->names].type != SECTION_STRINGS) {
        return error_set(error, "damaged: the sections at offset 0x%" PRIx64 " have no names",
                         table->offset);
    }
    struct section *names = &image->sections.items[table->names];
    if (section_load(image, names, error) == NULL) {
        return false;
    }
    for (size_t i = 0; i < table->count; i++) {
        struct cursor entry = image_cursor(image, entries + i * table->entry_size, 4);
        uint32_t name = cursor_u32(&entry);
        if (name > names->size) {
            return error_set(error, "damaged: bad section name at offset 0x%" PRIx64,
                             table->offset + i * table->entry_size);
        }
        image->sections.items[i].name = (const char *)names->data + name;
    }
    return true;
}

static bool read_sections(struct image *image, struct section_table table, struct error *error)
{
    uint8_t first_entry[HEADER_BYTES];
    if (table.offset == 0) {
        return true;
    }
    if (!image_read(image, table.offset, first_entry, table.entry_size, error)) {
        return false;
    }
    struct section first = parse_section(image, first_entry, table.entry_size);
    table.count = table.count != 0 ? table.count : first.size;
    table.names = table.names != INDEX_ESCAPE ? table.names : first.link;
    if (table.count > (image->file_size - table.offset) / table.entry_size) {
        return error_set(error,
                         "cut short or damaged: the %" PRIu64
                         " section headers at offset 0x%" PRIx64 " do not fit in the file",
                         table.count, table.offset);
    }

    size_t size = (size_t)table.count * table.entry_size;
    uint8_t *entries = memory_allocate(size, 1);
    bool read = image_read(image, table.offset, entries, size, error) &&
                add_sections(image, &table, entries, error) &&
                name_sections(image, &table, entries, error);
    free(entries);
    return read;
}

struct section *section_named(const struct image *image, const char *name)
{
    VECTOR_FOR_EACH (struct section, section, image->sections) {
        if (section->stored_size > 0 && strcmp(section->name, name) == 0) {
            return section;
        }
    }
    return NULL;
}

static struct image *finish_opening(struct image *image, const char *name, struct error *error)
{
    struct section_table table = {0};
    image->facts.path = string_copy(name);
    image->debug = memory_allocate(1, sizeof *image->debug);
    if (!read_header(image, &table, error) || !read_sections(image, table, error) ||
        !symbols_open(image, error)) {
        error_prefix(error, "%s", name);
        image_close(image);
        return NULL;
    }
    image->architecture = architecture_choose(image, table.machine);
    image->facts.machine = image->architecture->machine;
    image->facts.cortex_m = image->architecture->cortex_m;
    image->facts.is_firmware = image->architecture->unwinds;
    image->facts.entry = image_code_address(image, image->facts.entry);
    image->facts.has_debug_info = debug_section_named(image, ".debug_info") != NULL;
    contents_survey(image);
    functions_collect(image);
    bool shared;
    uint32_t reset = image->facts.cortex_m ? image_handler(image, 1, &shared) : NO_INDEX;
    image->facts.reset =
        reset != NO_INDEX ? image->functions.items[reset].address : image->facts.entry;
    return image;
}

struct image *image_open(const char *path, struct error *error)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        error_set(error, "%s: %s", path, strerror(errno));
        return NULL;
    }

    /* A folder may open, and fail only when it is read. */
    bool readable = fgetc(file) != EOF || !ferror(file);
    long size = readable && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || (unsigned long)size > IMAGE_MAX_BYTES) {
        error_set(error, "%s: %s", path,
                  size < 0 ? strerror(errno) : "larger than 2 GiB, the limit for an ELF file");
        fclose(file);
        return NULL;
    }
    struct image *image = memory_allocate(1, sizeof *image);
    image->file = file;
    image->file_size = (uint64_t)size;
    return finish_opening(image, path, error);
}

struct image *image_open_memory(const char *name, const void *data, size_t size,
                                struct error *error)
{
    struct image *image = memory_allocate(1, sizeof *image);
    image->memory = data;
    image->file_size = MIN(size, IMAGE_MAX_BYTES);
    return finish_opening(image, name, error);
}

void image_close(struct image *image)
{
    if (image == NULL) {
        return;
    }
    if (image->debug->release != NULL) {
        image->debug->release(image->debug);
    }
    free(image->debug);
    VECTOR_FOR_EACH (struct image *, other, image->others) {
        image_close(*other);
    }
    VECTOR_FREE(image->others);
    VECTOR_FOR_EACH (struct section, section, image->sections) {
        free(section->data);
    }
    VECTOR_FOR_EACH (char *, name, image->replaced_names) {
        free(*name);
    }
    VECTOR_FREE(image->sections);
    VECTOR_FREE(image->placements);
    VECTOR_FREE(image->code);
    VECTOR_FREE(image->ram);
    VECTOR_FREE(image->functions);
    VECTOR_FREE(image->mode_changes);
    VECTOR_FREE(image->replaced_names);
    if (image->file != NULL) {
        fclose(image->file);
    }
    free((char *)image->facts.path);
    free(image);
}

uint64_t image_code_address(const struct image *image, uint64_t pointer)
{
    return image->architecture->thumb != NULL ? pointer & ~(uint64_t)1 : pointer;
}

const struct architecture *image_architecture(const struct image *image)
{
    return image->architecture;
}

const struct image_facts *image_facts(const struct image *image)
{
    return &image->facts;
}

bool image_starts_at(const struct image *image, uint64_t address)
{
    return address == image->facts.entry || address == image->facts.reset;
}
