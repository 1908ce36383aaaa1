/* The symbol table. */
#include <inttypes.h>
#include <string.h>

#include "image/internal.h"

#define FIRST_RESERVED_INDEX 0xff00U
#define ABSOLUTE_INDEX 0xfff1U

static size_t entry_size(const struct image *image)
{
    return image->facts.address_bytes == 4 ? 16 : 24;
}

bool symbols_open(struct image *image, struct error *error)
{
    struct section *table = NULL;
    VECTOR_FOR_EACH (struct section, section, image->sections) {
        table = section->type == SECTION_SYMBOLS ? section : table;
    }
    if (table == NULL) {
        return true;
    }
    if (table->link >= image->sections.count ||
        image->sections.items[table->link].type != SECTION_STRINGS) {
        return error_set(error, "damaged: the symbols at offset 0x%" PRIx64 " have no names",
                         table->offset);
    }
    struct section *names = &image->sections.items[table->link];
    if (section_load(image, table, error) == NULL || section_load(image, names, error) == NULL) {
        return false;
    }

    struct cursor cursor = section_cursor(image, table);
    size_t count = cursor.size / entry_size(image);
    for (size_t i = 0; i < count; i++) {
        cursor_seek(&cursor, i * entry_size(image));
        if (cursor_u32(&cursor) > names->size) {
            return error_set(error, "damaged: bad symbol name at offset 0x%" PRIx64,
                             table->offset + i * entry_size(image));
        }
    }
    image->symbol_table = table;
    image->symbol_names = names;
    image->symbol_count = count;
    return true;
}

struct symbol symbol_read(const struct image *image, size_t index)
{
    struct cursor cursor = section_cursor(image, image->symbol_table);
    cursor_seek(&cursor, index * entry_size(image));
    struct symbol symbol = {.name = (const char *)image->symbol_names->data + cursor_u32(&cursor)};
    if (image->facts.address_bytes == 4) {
        symbol.address = cursor_u32(&cursor);
        symbol.size = cursor_u32(&cursor);
    }
    uint8_t info = cursor_u8(&cursor);
    cursor_u8(&cursor);
    uint16_t section = cursor_u16(&cursor);
    if (image->facts.address_bytes == 8) {
        symbol.address = cursor_u64(&cursor);
        symbol.size = cursor_u64(&cursor);
    }

    symbol.type = (info & 15) == SYMBOL_RESOLVED_FUNCTION ? SYMBOL_FUNCTION : info & 15;
    symbol.binding = info >> 4;
    symbol.defined = section != 0;
    symbol.absolute = section == ABSOLUTE_INDEX;
    if (section != 0 && section < FIRST_RESERVED_INDEX && section < image->sections.count) {
        symbol.section = &image->sections.items[section];
    }
    if (image->architecture->thumb != NULL && symbol.type == SYMBOL_FUNCTION) {
        symbol.thumb = symbol.address & 1;
        symbol.address -= symbol.thumb;
    }
    return symbol;
}

/* Global symbols come last in the table, so the search runs backwards. */
bool image_find_symbol(const struct image *image, const char *name, struct image_symbol *symbol)
{
    if (image->symbol_count == 0) {
        return false;
    }
    struct cursor cursor = section_cursor(image, image->symbol_table);
    for (size_t i = image->symbol_count; i-- > 0;) {
        cursor_seek(&cursor, i * entry_size(image));
        const char *other = (const char *)image->symbol_names->data + cursor_u32(&cursor);
        if (other[0] == name[0] && strcmp(other, name) == 0) {
            struct symbol found = symbol_read(image, i);
            if (found.defined && found.type != SYMBOL_FILE) {
                *symbol = (struct image_symbol){found.address, found.size};
                return true;
            }
        }
    }
    return false;
}

void image_each_symbol(const struct image *image,
                       void (*visit)(void *context, const char *name, uint64_t value, bool in_code),
                       void *context)
{
    for (size_t i = 0; i < image->symbol_count; i++) {
        struct symbol symbol = symbol_read(image, i);
        if (symbol.defined && symbol.type != SYMBOL_FILE) {
            visit(context, symbol.name, symbol.address,
                  symbol.section != NULL && (symbol.section->flags & SECTION_EXECUTABLE));
        }
    }
}

const char *image_variable_at(const struct image *image, uint64_t address)
{
    for (size_t i = image->symbol_count; i-- > 0;) {
        struct symbol symbol = symbol_read(image, i);
        if (symbol.type == SYMBOL_VARIABLE && symbol.section != NULL &&
            address - symbol.address < symbol.size) {
            return symbol.name;
        }
    }
    return NULL;
}
