#include "image/input_sections.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/sort.h"
#include "image/debug_data.h"
#include "image/link_map.h"

/* What a script might take for syntax becomes a wildcard. */
static void put_literal(struct buffer *out, struct map_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        char letter = text.start[i];
        bool plain = (isalnum((unsigned char)letter) && (unsigned char)letter < 0x80) ||
                     letter == '_' || letter == '.' || letter == '-';
        buffer_append(out, plain ? &letter : "?", 1);
    }
}

static struct map_text whole(const char *text)
{
    return (struct map_text){text, strlen(text)};
}

/* Without its folders, so that the pattern holds for another build folder or toolchain. */
static void put_file(struct buffer *out, struct map_text path)
{
    size_t name = path.length;
    while (name > 0 && path.start[name - 1] != '/' && path.start[name - 1] != '\\') {
        name--;
    }
    if (name > 0) {
        buffer_printf(out, path.start[name - 1] == '/' ? "*/" : "*?");
    }
    put_literal(out, (struct map_text){path.start + name, path.length - name});
}

static bool is_shared_name(struct map_text name)
{
    static const char *const shared[] = {".text", ".text.startup", ".text.hot", ".text.unlikely"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        found |=
            name.length == strlen(shared[i]) && memcmp(name.start, shared[i], name.length) == 0;
    }
    return found;
}

/* A function's own section is named without its file, which changes at every link with -flto. */
static struct input_section section_of(const struct map_entry *entry)
{
    struct buffer pattern = {0};
    bool whole_object = is_shared_name(entry->section);
    if (!whole_object) {
        buffer_printf(&pattern, "*");
    } else if (entry->archive.length > 0) {
        put_file(&pattern, entry->archive);
        buffer_printf(&pattern, ":");
        put_literal(&pattern, entry->object);
    } else {
        put_file(&pattern, entry->object);
    }
    buffer_printf(&pattern, "(");
    put_literal(&pattern, entry->section);
    buffer_printf(&pattern, ")");
    return (struct input_section){entry->address, entry->address + entry->size,
                                  (char *)pattern.data, whole_object};
}

static bool fits_image(const struct image *image, const struct map_entry *entry)
{
    uint32_t function = image_function_at(image, entry->address);
    return image_bytes(image, entry->address, entry->size) != NULL &&
           (function == NO_INDEX || image->functions.items[function].address == entry->address);
}

bool input_sections_from_map(struct input_sections *out, const struct image *image,
                             const char *path, const char *text, size_t size, struct error *error)
{
    *out = (struct input_sections){0};
    struct link_map map = {.rest = {text, size}};
    for (struct map_entry entry; link_map_next(&map, &entry);) {
        if (entry.size == 0) {
            continue;
        }
        if (!fits_image(image, &entry)) {
            return error_set(error,
                             "%s: not the map of %s, which has no such section at 0x%" PRIx64
                             "; link again with -Wl,-Map",
                             path, image->facts.path, entry.address);
        }
        VECTOR_PUSH(out->list, section_of(&entry));
    }
    VECTOR_SORT_BY_KEY(out->list);
    return out->list.count > 0 ||
           error_set(error, "%s: lists no code; give what GNU ld or lld writes for -Wl,-Map", path);
}

static size_t section_starting_at(const struct input_sections *sections, uint64_t address)
{
    size_t count = VECTOR_COUNT_UP_TO(sections->list, address);
    return count > 0 && sections->list.items[count - 1].start == address ? count - 1 : SIZE_MAX;
}

/* The section is named after one of the function's aliases. GCC may put a word such as "startup"
 * before that. */
static void add_alias(struct input_section *section, const char *name)
{
    struct buffer pattern = {0};
    if (section->pattern != NULL) {
        buffer_printf(&pattern, "%s ", section->pattern);
    }
    buffer_printf(&pattern, "*(.text.");
    put_literal(&pattern, whole(name));
    buffer_printf(&pattern, " .text.*.");
    put_literal(&pattern, whole(name));
    buffer_printf(&pattern, ")");
    free(section->pattern);
    section->pattern = (char *)pattern.data;
}

static void name_member(struct input_section *section, const char *object)
{
    struct buffer pattern = {0};
    buffer_printf(&pattern, "*:");
    put_literal(&pattern, whole(object));
    buffer_printf(&pattern, "(.text)");
    section->pattern = (char *)pattern.data;
}

/* GNU ld lists an assembled object's local symbols under the object's own name. The mapping symbol
 * at the start of its code is one of them. */
static void name_sections(struct input_sections *sections, const struct image *image)
{
    const char *object = NULL;
    for (size_t i = 0; i < image->symbol_count; i++) {
        struct symbol symbol = symbol_read(image, i);
        size_t at = symbol.defined ? section_starting_at(sections, symbol.address) : SIZE_MAX;
        struct input_section *section = at != SIZE_MAX ? &sections->list.items[at] : NULL;
        if (symbol.type == SYMBOL_FILE) {
            const char *ending = strrchr(symbol.name, '.');
            object = ending != NULL && strcmp(ending, ".o") == 0 ? symbol.name : NULL;
        } else if (section != NULL && !section->whole_object && symbol.type == SYMBOL_FUNCTION) {
            add_alias(section, symbol.name);
        } else if (section != NULL && section->whole_object && section->pattern == NULL &&
                   object != NULL && symbol.name[0] == '$' && symbol.section != NULL &&
                   (symbol.section->flags & SECTION_EXECUTABLE)) {
            name_member(section, object);
        }
    }
}

/* Each input section has a sequence of its own in the line table. */
bool input_sections_from_image(struct input_sections *out, const struct image *image,
                               struct error *error)
{
    *out = (struct input_sections){0};
    if (!image_load_lines(image, error)) {
        return false;
    }
    VECTOR_FOR_EACH (const struct line_sequence, sequence, source_map_of(image)->sequences) {
        uint32_t first = image_function_at(image, sequence->start);
        if (first != NO_INDEX) {
            bool alone = image_function_at(image, sequence->end - 1) == first;
            VECTOR_PUSH(out->list, (struct input_section){sequence->start, sequence->end, NULL,
                                                          !alone || sequence->whole_object});
        }
    }
    name_sections(out, image);
    return true;
}

void input_sections_free(struct input_sections *sections)
{
    VECTOR_FOR_EACH (struct input_section, section, sections->list) {
        free(section->pattern);
    }
    VECTOR_FREE(sections->list);
}
