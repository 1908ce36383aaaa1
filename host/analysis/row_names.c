#include "analysis/row_names.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/string_map.h"
#include "image/folded.h"
#include "image/source.h"

#define MOST_NAMES_SHOWN 4U

static const char *source_name(struct profile *profile, const char *symbol)
{
    bool plain = symbol[0] != '_' && strchr(symbol, '.') == NULL;
    return plain ? symbol
                 : store_keep(profile->store, image_source_name(symbol, !profile->store->mangled));
}

/* Sets `repeated` for each name that is not alone. Absent names are skipped. */
static bool find_namesakes(const char **names, size_t count, bool *repeated)
{
    struct string_map seen = {0};
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first =
            names[i] != NULL ? string_map_intern(&seen, names[i], strlen(names[i]), i) : i;
        repeated[i] = first != i;
        repeated[first] |= first != i;
        any |= first != i;
    }
    string_map_free(&seen);
    return any;
}

static const char *own_name(const struct builder *builder, const struct image_function *function,
                            const char *shared)
{
    struct profile *profile = builder->profile;
    const char *name = shared != NULL ? shared : source_name(profile, function->name);
    const char *elf = image_also_at(profile->image, function->address);
    return elf == NULL
               ? name
               : store_keep(profile->store, string_format("%s (%s)", name, source_base_name(elf)));
}

const char **row_names_of(struct builder *builder, const uint32_t *owners,
                          const char *const *shared)
{
    const struct image_function *functions = builder->code.functions;
    size_t count = builder->code.function_count;
    const char **names = memory_allocate(count, sizeof *names);
    bool *repeated = memory_allocate(count, sizeof *repeated);
    for (size_t i = 0; i < count; i++) {
        names[i] = owners[i] == i ? own_name(builder, &functions[i], shared[i]) : NULL;
    }
    if (find_namesakes(names, count, repeated)) {
        for (size_t i = 0; i < count; i++) {
            if (repeated[i] && functions[i].file != NULL) {
                names[i] = store_keep(builder->profile->store,
                                      string_format("%s (%s)", names[i], functions[i].file));
            }
        }
        find_namesakes(names, count, repeated);
        for (size_t i = 0; i < count; i++) {
            if (repeated[i]) {
                names[i] = store_keep(builder->profile->store,
                                      string_format("%s (0x%" PRIx64 ")",
                                                    own_name(builder, &functions[i], shared[i]),
                                                    functions[i].address));
            }
        }
    }
    free(repeated);
    return names;
}

struct alias {
    char *source; /* demangled, so that the variants of one constructor are one name */
    const char *symbol;
};

static int compare_aliases(const void *left, const void *right)
{
    return strcmp(((const struct alias *)left)->source, ((const struct alias *)right)->source);
}

/* NULL if they are all one name. */
static const char *join_names(struct profile *profile, struct alias *aliases, size_t count)
{
    qsort(aliases, count, sizeof *aliases, compare_aliases);
    struct buffer text = {0};
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        bool fresh = i == 0 || compare_aliases(&aliases[i - 1], &aliases[i]) != 0;
        if (fresh && distinct++ < MOST_NAMES_SHOWN) {
            buffer_printf(&text, "%s%s", i > 0 ? PROFILE_NAME_JOINT : "",
                          source_name(profile, aliases[i].symbol));
        }
    }
    if (distinct > MOST_NAMES_SHOWN) {
        buffer_printf(&text, PROFILE_NAME_JOINT "%zu more", distinct - MOST_NAMES_SHOWN);
    }
    store_keep(profile->store, (char *)text.data);
    return distinct > 1 ? (char *)text.data : NULL;
}

const char **row_names_shared(struct builder *builder)
{
    const char **shared = memory_allocate(builder->code.function_count, sizeof *shared);
    image_alias_list all = image_aliases(builder->code.image);
    for (size_t next = 0; next < all.count;) {
        uint64_t function = all.items[next].function;
        const char *own = builder->code.functions[function].name;
        VECTOR(struct alias) aliases = {0};
        VECTOR_PUSH(aliases, (struct alias){image_source_name(own, true), own});
        for (; next < all.count && all.items[next].function == function; next++) {
            const char *symbol = all.items[next].name;
            VECTOR_PUSH(aliases, (struct alias){image_source_name(symbol, true), symbol});
        }
        shared[function] = join_names(builder->profile, aliases.items, aliases.count);
        VECTOR_FOR_EACH (struct alias, alias, aliases) {
            free(alias->source);
        }
        VECTOR_FREE(aliases);
    }
    VECTOR_FREE(all);
    return shared;
}
