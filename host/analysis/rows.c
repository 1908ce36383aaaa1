#include "analysis/rows.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "base/string_map.h"
#include "image/source.h"

static uint32_t add_row(struct profile *profile, struct profile_row row)
{
    row.cycle = NO_INDEX;
    VECTOR_PUSH(profile->rows, row);
    return (uint32_t)profile->rows.count - 1;
}

/* For each function, the one whose name it goes by. */
static uint32_t *find_owners(const struct builder *builder)
{
    const struct image_function *functions = builder->code.functions;
    size_t count = builder->code.function_count;
    uint32_t *owners = memory_allocate(count, sizeof *owners);
    uint32_t last_global = NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        bool local = functions[i].flags & IMAGE_FUNCTION_LOCAL;
        if (!local && functions[i].source == i) {
            last_global = i;
        }
        owners[i] = builder->options->fold_local && last_global != NO_INDEX ? last_global : i;
    }
    for (uint32_t i = 0; i < count; i++) {
        owners[i] = owners[functions[i].source];
    }
    return owners;
}

static const char *source_name(struct profile *profile, const char *symbol)
{
    bool plain = strncmp(symbol, "_Z", 2) != 0 && strchr(symbol, '.') == NULL;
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

/* A namesake gets its file, and where that does not set it apart, its address. */
static const char **name_owners(struct builder *builder, const uint32_t *owners)
{
    const struct image_function *functions = builder->code.functions;
    size_t count = builder->code.function_count;
    const char **names = memory_allocate(count, sizeof *names);
    bool *repeated = memory_allocate(count, sizeof *repeated);
    for (size_t i = 0; i < count; i++) {
        names[i] = owners[i] == i ? source_name(builder->profile, functions[i].name) : NULL;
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
                names[i] =
                    store_keep(builder->profile->store,
                               string_format("%s (0x%" PRIx64 ")",
                                             source_name(builder->profile, functions[i].name),
                                             functions[i].address));
            }
        }
    }
    free(repeated);
    return names;
}

static struct profile_row function_row(const struct builder *builder, uint32_t function,
                                       const char *name)
{
    return (struct profile_row){
        .name = name,
        .symbol = builder->code.functions[function].name,
        .address = builder->code.functions[function].address,
        .function = function,
        .file = NO_INDEX,
    };
}

static void add_function_rows(struct builder *builder, const uint32_t *owners, const char **names)
{
    struct profile *profile = builder->profile;
    size_t count = builder->code.function_count;
    VECTOR_RESERVE(profile->rows, count + PROFILE_CUT);
    VECTOR_RESERVE(profile->store->units, count);
    for (uint32_t i = 0; i < count; i++) {
        if (owners[i] == i) {
            builder->entry_rows[i] = add_row(profile, function_row(builder, i, names[i]));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct image_function *function = &builder->code.functions[i];
        builder->entry_rows[i] = builder->entry_rows[owners[i]];
        VECTOR_PUSH(profile->store->units,
                    (struct unit){function->address, function->address + function->size,
                                  builder->entry_rows[i], i});
    }
}

static void add_line_rows(struct builder *builder, const uint32_t *owners, const char **names)
{
    struct profile *profile = builder->profile;
    size_t line_count;
    const struct image_line *lines = image_lines(profile->image, &line_count);
    VECTOR_RESERVE(profile->rows, line_count + builder->code.function_count + PROFILE_CUT);
    VECTOR_RESERVE(profile->store->units, profile->rows.capacity);
    size_t next = 0; /* the first line that starts after `at` */
    for (uint32_t i = 0; i < builder->code.function_count; i++) {
        const struct image_function *function = &builder->code.functions[i];
        uint64_t end = function->address + function->size;
        builder->entry_rows[i] = (uint32_t)profile->rows.count;
        for (uint64_t at = function->address; at < end;) {
            while (next < line_count && lines[next].address <= at) {
                next++;
            }
            struct profile_row row = function_row(builder, owners[i], names[owners[i]]);
            row.address = at;
            row.file = next > 0 ? lines[next - 1].file : NO_INDEX;
            row.line = next > 0 ? lines[next - 1].line : 0;
            at = next < line_count ? MIN(lines[next].address, end) : end;
            uint32_t index = add_row(profile, row);
            VECTOR_PUSH(profile->store->units, (struct unit){row.address, at, index, i});
        }
    }
}

static void add_pseudo_rows(struct profile *profile)
{
    static const char *const names[] = {
        [PROFILE_IDLE] = "<idle>",       [PROFILE_MASKED] = "<masked>",
        [PROFILE_OUTSIDE] = "<outside>", [PROFILE_INTERRUPT] = "<interrupt>",
        [PROFILE_TASK] = "<task>",       [PROFILE_UNKNOWN_CALLER] = "<unknown>",
        [PROFILE_CUT] = "<cut>",
    };
    profile->store->first_pseudo_row = (uint32_t)profile->rows.count;
    for (uint32_t kind = PROFILE_IDLE; kind < COUNT_OF(names); kind++) {
        add_row(profile, (struct profile_row){.name = names[kind],
                                              .symbol = names[kind],
                                              .kind = kind,
                                              .function = NO_INDEX,
                                              .file = NO_INDEX});
    }
}

bool rows_build(struct builder *builder, struct error *error)
{
    struct profile *profile = builder->profile;
    const struct profile_options *options = builder->options;
    if (options->by_line && !image_load_lines(profile->image, error)) {
        return false;
    }
    uint32_t *owners = find_owners(builder);
    const char **names = name_owners(builder, owners);
    builder->entry_rows = memory_allocate(builder->code.function_count, sizeof(uint32_t));
    (options->by_line ? add_line_rows : add_function_rows)(builder, owners, names);
    add_pseudo_rows(profile);
    free(names);
    free(owners);

    builder->dropped = memory_allocate(profile->rows.count, sizeof(bool));
    for (size_t i = 0; options->keep_samples != NULL && i < profile->rows.count; i++) {
        builder->dropped[i] = !options->keep_samples(options->user, &profile->rows.items[i]);
    }
    return true;
}
