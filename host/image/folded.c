#include "image/folded.h"

#include "base/sort.h"
#include "image/internal.h"

#define MOST_OVERLAID 64U /* functions that one of another overlay is held against */

static bool is_mangled(const char *name)
{
    return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

/* Libraries give one routine several names that start with an underscore, and start-up code makes
 * each unused handler a weak alias of a default. Templates are weak too, and are often folded. */
static bool was_folded(const struct symbol *symbol, const struct image_function *function)
{
    return is_mangled(symbol->name) ||
           (symbol->binding != SYMBOL_WEAK && symbol->name[0] != '_' && function->name[0] != '_');
}

/* Whether another section has code at any of the section's addresses. */
static bool is_overlay(const struct image *image, const struct section *section)
{
    size_t count = VECTOR_COUNT_UP_TO(image->placements, section->address + section->size - 1);
    const struct placement *last = count > 0 ? &image->placements.items[count - 1] : NULL;
    const struct section *other = last == NULL               ? NULL
                                  : last->section != section ? last->section
                                  : count > 1                ? last[-1].section
                                                             : NULL;
    return other != NULL && (other->flags & SECTION_EXECUTABLE) &&
           other->address + other->size > section->address;
}

static void add_aliases(const struct image *image, const struct symbol *symbol,
                        image_alias_list *aliases)
{
    uint32_t first = image_function_at(image, symbol->address);
    bool overlay = is_overlay(image, symbol->section);
    size_t end = overlay ? VECTOR_COUNT_UP_TO(image->functions, symbol->address + symbol->size - 1)
                         : first + 1;
    for (uint32_t i = first; first != NO_INDEX && i < end && i - first < MOST_OVERLAID; i++) {
        const struct image_function *function = &image->functions.items[i];
        if (function->name != symbol->name && !(function->flags & IMAGE_FUNCTION_RUNTIME) &&
            (overlay || (function->address == symbol->address && was_folded(symbol, function)))) {
            VECTOR_PUSH(*aliases, (struct image_alias){i, symbol->name});
        }
    }
}

/* `elf` is the image itself, or one that was added to it. */
static void search_symbols(const struct image *image, const struct image *elf,
                           image_alias_list *aliases)
{
    for (size_t i = 0; elf->replaced_names.count == 0 && i < elf->symbol_count; i++) {
        struct symbol symbol = symbol_read(elf, i);
        if (symbol.type == SYMBOL_FUNCTION && symbol.section != NULL && symbol.size > 0 &&
            (elf == image || section_at(image, symbol.address) == symbol.section)) {
            add_aliases(image, &symbol, aliases);
        }
    }
}

image_alias_list image_aliases(const struct image *image)
{
    image_alias_list aliases = {0};
    search_symbols(image, image, &aliases);
    VECTOR_FOR_EACH (struct image *const, other, image->others) {
        search_symbols(image, *other, &aliases);
    }
    VECTOR_SORT_BY_KEY(aliases);
    return aliases;
}
