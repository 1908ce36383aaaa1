/* Which function handles an interrupt. */
#include "base/memory.h"
#include "image/internal.h"

#define MOST_VECTORS 512U

static uint32_t vector_at(const struct image *image, uint64_t table, uint64_t slot)
{
    uint64_t entry;
    size_t width = image->facts.address_bytes;
    if (!image_number(image, table + slot * width, width, &entry) || entry == 0 ||
        (image->facts.cortex_m && entry % 2 == 0)) {
        return NO_INDEX;
    }
    entry = image_code_address(image, entry);
    uint32_t index = image_function_at(image, entry);
    return index != NO_INDEX && image->functions.items[index].address == entry ? index : NO_INDEX;
}

/* It is aligned, and after the stack pointer comes the reset handler. */
static bool is_cortex_m_table(const struct image *image, uint64_t address)
{
    return address % 128 == 0 && vector_at(image, address, 1) != NO_INDEX;
}

static bool find_cortex_m_table(const struct image *image, struct image_symbol *table)
{
    static const char *const usual_names[] = {
        "__Vectors",     "g_pfnVectors", "__isr_vector",    "__vector_table",
        "_vector_table", "vector_table", "exception_table", "__vectors",
    };
    VECTOR_FOR_EACH (const struct placement, placement, image->placements) {
        if (placement->other == NULL && is_cortex_m_table(image, placement->address)) {
            *table = (struct image_symbol){placement->address, placement->section->size};
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(usual_names); i++) {
        if (image_find_symbol(image, usual_names[i], table) &&
            is_cortex_m_table(image, table->address)) {
            table->size = UINT32_MAX;
            return true;
        }
    }
    return false;
}

bool image_vector_table(const struct image *image, uint64_t *address)
{
    struct image_symbol table = {0};
    bool found = image->facts.cortex_m && find_cortex_m_table(image, &table);
    *address = table.address;
    return found;
}

uint32_t image_handler(const struct image *image, uint64_t number, bool *shared)
{
    struct image_symbol table;
    bool cortex_m = image->facts.cortex_m;
    *shared = false;
    if (cortex_m ? !find_cortex_m_table(image, &table)
                 : !image_find_symbol(image, "board_vectors", &table)) {
        return NO_INDEX;
    }
    uint64_t slot = cortex_m ? number : number - 1;
    uint64_t slots = MIN(table.size / image->facts.address_bytes, MOST_VECTORS);
    uint32_t handler = slot < slots ? vector_at(image, table.address, slot) : NO_INDEX;
    for (uint64_t other = 0; handler != NO_INDEX && other < slots; other++) {
        uint64_t address = table.address + other * image->facts.address_bytes;
        if (image_function_at(image, address) != NO_INDEX) {
            break; /* the table has ended, and code may hold the handler's address too */
        }
        *shared |= other != slot && vector_at(image, table.address, other) == handler;
    }
    return handler;
}
