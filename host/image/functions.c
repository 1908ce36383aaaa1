/* Chooses the functions among the symbols, and gives each byte of code to at most one. */
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "image/internal.h"

struct candidate {
    uint64_t address;
    uint64_t size;  /* may be 0 */
    uint64_t limit; /* the end of its section */
    const char *name;
    const char *file;
    uint32_t flags;
    uint16_t rank; /* the highest of several aliases stands */
    bool typed;
};

struct candidates {
    VECTOR(struct candidate) list;
};

/* A weak alias is most often a default handler, which its own name describes better. So does the
 * runtime's name for its timer's handler. */
static uint16_t rank_of(const struct symbol *symbol, uint32_t flags)
{
    unsigned binding = symbol->binding == SYMBOL_WEAK ? 0 : symbol->binding == SYMBOL_LOCAL ? 1 : 2;
    unsigned plainness = symbol->name[0] != '_' ? 2 : symbol->name[1] != '_' ? 1 : 0;
    return (uint16_t)((unsigned)((flags & IMAGE_FUNCTION_RUNTIME) != 0) << 5 |
                      (unsigned)(symbol->size > 0) << 4 | binding << 2 | plainness);
}

/* Code that the file names but does not hold, such as a boot ROM's. */
static bool is_in_rom(const struct image *image, const struct symbol *symbol)
{
    uint64_t end = symbol->address + symbol->size;
    return symbol->absolute && symbol->type != SYMBOL_VARIABLE && end > symbol->address &&
           symbol->name[0] != '\0' && section_at(image, symbol->address) == NULL &&
           section_at(image, end - 1) == NULL;
}

static bool may_be_function(const struct symbol *symbol)
{
    const struct section *section = symbol->section;
    if (section == NULL || !(section->flags & SECTION_ALLOCATED) ||
        symbol->address - section->address >= section->size || symbol->name[0] == '\0') {
        return false;
    }
    return symbol->type == SYMBOL_FUNCTION ||
           (symbol->type == SYMBOL_LABEL && (section->flags & SECTION_EXECUTABLE) &&
            symbol->name[0] != '.');
}

/* Data of no length may share an address with the code after it. */
static int compare_mode_changes(const void *left, const void *right)
{
    const struct mode_change *a = left;
    const struct mode_change *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(b->mode, a->mode);
}

static void gather(struct image *image, struct candidates *candidates)
{
    const char *file = NULL;
    for (size_t i = 0; i < image->symbol_count; i++) {
        struct symbol symbol = symbol_read(image, i);
        if (symbol.type == SYMBOL_FILE) {
            file = symbol.name[0] != '\0' ? symbol.name : NULL;
        } else if (!may_be_function(&symbol) && !is_in_rom(image, &symbol)) {
            continue;
        } else if (symbol.name[0] == '$' && symbol.type == SYMBOL_LABEL) {
            char letter = symbol.name[1];
            uint32_t mode = letter == 'd' ? CODE_DATA : letter == 't' ? CODE_THUMB : CODE_PLAIN;
            VECTOR_PUSH(image->mode_changes, (struct mode_change){symbol.address, mode});
        } else {
            bool local = symbol.binding == SYMBOL_LOCAL;
            uint32_t flags = name_flags(symbol.name);
            uint64_t limit = symbol.section != NULL ? symbol.section->address + symbol.section->size
                                                    : symbol.address + symbol.size;

            /* For a file, rustc gives a unit of compilation, whose name changes with each build. */
            bool has_file = local && !name_is_rust(symbol.name);
            VECTOR_PUSH(candidates->list,
                        (struct candidate){
                            .address = symbol.address,
                            .size = MIN(symbol.size, limit - symbol.address),
                            .limit = limit,
                            .name = symbol.name,
                            .file = has_file ? file : NULL,
                            .flags = (local ? IMAGE_FUNCTION_LOCAL : 0U) |
                                     (symbol.thumb ? IMAGE_FUNCTION_THUMB : 0U) | flags,
                            .rank = rank_of(&symbol, flags),
                            .typed = symbol.type == SYMBOL_FUNCTION || symbol.absolute,
                        });
        }
    }
    VECTOR_SORT(image->mode_changes, compare_mode_changes);
}

static void merge_alias(struct candidate *kept, const struct candidate *alias)
{
    /* A mere label, such as one for the start of a section, says nothing about the function. */
    if (alias->typed != kept->typed) {
        *kept = alias->typed ? *alias : *kept;
        return;
    }
    uint32_t local = kept->flags & alias->flags & IMAGE_FUNCTION_LOCAL;
    uint32_t hooks =
        (kept->flags | alias->flags) & (IMAGE_FUNCTION_CALL_HOOK | IMAGE_FUNCTION_TIMING_HOOK);
    uint64_t size = MAX(kept->size, alias->size);
    if (alias->rank > kept->rank) {
        *kept = *alias;
    }
    kept->flags = (kept->flags & ~(uint32_t)IMAGE_FUNCTION_LOCAL) | local | hooks;
    kept->size = size;
}

static void merge_aliases(struct candidates *candidates)
{
    size_t kept = 0;
    struct candidate *items = candidates->list.items;
    for (size_t i = 0; i < candidates->list.count; i++) {
        if (kept > 0 && items[kept - 1].address == items[i].address) {
            merge_alias(&items[kept - 1], &items[i]);
        } else {
            items[kept++] = items[i];
        }
    }
    candidates->list.count = kept;
}

/* Drops what only marks a place: any symbol without a size inside a sized function, a local label
 * inside a routine without a size, and a label on data. */
static void drop_labels(const struct image *image, struct candidates *candidates)
{
    uint64_t sized_until = 0;
    uint64_t open_until = 0;
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct candidate, candidate, candidates->list) {
        bool local_label = !candidate->typed && (candidate->flags & IMAGE_FUNCTION_LOCAL);
        if ((candidate->size == 0 && candidate->address < sized_until) ||
            (candidate->size == 0 && local_label && candidate->address < open_until) ||
            (!candidate->typed && code_mode_at(image, candidate->address) == CODE_DATA)) {
            continue;
        }
        sized_until = MAX(sized_until, candidate->address + candidate->size);
        open_until = candidate->size == 0 && !local_label ? candidate->limit : 0;
        candidates->list.items[kept++] = *candidate;
    }
    candidates->list.count = kept;
}

static void add_function(struct image *image, const struct candidate *candidate, uint64_t start,
                         uint64_t end, uint32_t source)
{
    bool thumb = !candidate->typed && code_mode_at(image, start) == CODE_THUMB;
    VECTOR_PUSH(image->functions, (struct image_function){
                                      start, end - start, candidate->name, candidate->file, source,
                                      candidate->flags | (thumb ? IMAGE_FUNCTION_THUMB : 0U)});
}

/* Assembly routines may share a tail, or hold another. An inner one takes its own bytes, and what
 * is left after it is a further piece of the outer one. */
static void lay_out(struct image *image, struct candidates *candidates)
{
    VECTOR_SORT_BY_KEY(candidates->list);
    merge_aliases(candidates);
    drop_labels(image, candidates);

    const struct candidate *outer = NULL;
    uint32_t outer_index = 0;
    VECTOR_RESERVE(image->functions, candidates->list.count);
    for (size_t i = 0; i < candidates->list.count; i++) {
        const struct candidate *candidate = &candidates->list.items[i];
        uint64_t next = i + 1 < candidates->list.count ? candidate[1].address : UINT64_MAX;
        uint64_t end =
            candidate->size > 0 ? candidate->address + candidate->size : candidate->limit;
        uint32_t index = (uint32_t)image->functions.count;
        add_function(image, candidate, candidate->address, MIN(end, next), index);

        if (outer == NULL || (candidate->size > 0 && end >= outer->address + outer->size)) {
            outer = candidate;
            outer_index = index;
        } else if (end < MIN(outer->address + outer->size, next)) {
            add_function(image, outer, end, MIN(outer->address + outer->size, next), outer_index);
        }
    }
    VECTOR_FREE(candidates->list);
    functions_join_clones(image);
}

void functions_collect(struct image *image)
{
    struct candidates candidates = {0};
    gather(image, &candidates);
    lay_out(image, &candidates);
}

void image_replace_functions(struct image *image, const struct image_function *functions,
                             size_t count)
{
    struct candidates candidates = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t address = image_code_address(image, functions[i].address);
        bool local = functions[i].flags & IMAGE_FUNCTION_LOCAL;
        char *name = string_copy(functions[i].name);
        VECTOR_PUSH(image->replaced_names, name);
        if (address == UINT64_MAX || name[0] == '\0' || name[0] == '$') {
            continue;
        }
        const struct section *section = section_at(image, address);
        struct symbol symbol = {.name = name, .binding = local ? SYMBOL_LOCAL : SYMBOL_GLOBAL};
        bool thumb = image->facts.cortex_m || code_mode_at(image, address) == CODE_THUMB;
        VECTOR_PUSH(candidates.list,
                    (struct candidate){
                        .address = address,
                        .limit = section != NULL ? section->address + section->size : UINT64_MAX,
                        .name = name,
                        .flags = (local ? IMAGE_FUNCTION_LOCAL : 0U) |
                                 (thumb ? IMAGE_FUNCTION_THUMB : 0U) | name_flags(name),
                        .rank = rank_of(&symbol, 0),
                        .typed = true,
                    });
    }
    image->functions.count = 0;
    lay_out(image, &candidates);
}

enum code_mode code_mode_at(const struct image *image, uint64_t address)
{
    size_t count = VECTOR_COUNT_UP_TO(image->mode_changes, address);
    return count > 0 ? image->mode_changes.items[count - 1].mode : CODE_PLAIN;
}

bool image_is_data(const struct image *image, uint64_t address)
{
    return code_mode_at(image, address) == CODE_DATA || image_variable_at(image, address) != NULL;
}

bool image_require_functions(const struct image *image, struct error *error)
{
    return image->functions.count > 0 ||
           error_set(error, "%s: %s; give the ELF file as the linker made it, without -s or strip",
                     image->facts.path,
                     image->symbol_table == NULL ? "stripped: it has no symbols"
                                                 : "none of its symbols is a function");
}

const struct image_function *image_functions(const struct image *image, size_t *count)
{
    *count = image->functions.count;
    return image->functions.items;
}

uint32_t image_function_at(const struct image *image, uint64_t address)
{
    size_t count = VECTOR_COUNT_UP_TO(image->functions, address);
    if (count == 0) {
        return NO_INDEX;
    }
    const struct image_function *function = &image->functions.items[count - 1];
    return address - function->address < function->size ? (uint32_t)count - 1 : NO_INDEX;
}
