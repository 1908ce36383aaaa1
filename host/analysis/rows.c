#include "analysis/rows.h"

#include <string.h>

#include "analysis/row_names.h"
#include "base/memory.h"
#include "image/source.h"

static uint32_t add_row(struct profile *profile, struct profile_row row)
{
    row.cycle = NO_INDEX;
    VECTOR_PUSH(profile->rows, row);
    return (uint32_t)profile->rows.count - 1;
}

/* For each function, the one whose name it goes by. A clone that was folded with another
 * function's is neither's. */
static uint32_t *find_owners(const struct builder *builder, const char *const *shared)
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
        owners[i] = shared[i] != NULL ? owners[i] : owners[functions[i].source];
    }
    return owners;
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
        profile->rows.items[builder->entry_rows[i]].size += (uint32_t)function->size;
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
            row.size = (uint32_t)(at - row.address);
            uint32_t index = add_row(profile, row);
            VECTOR_PUSH(profile->store->units, (struct unit){row.address, at, index, i});
        }
    }
}

static uint32_t add_pseudo_row(struct profile *profile, uint32_t kind, const char *name)
{
    return add_row(
        profile,
        (struct profile_row){
            .name = name, .symbol = name, .kind = kind, .function = NO_INDEX, .file = NO_INDEX});
}

/* Cores that have the same suspects share a row. */
static uint32_t suspects_row(struct profile *profile, char *name)
{
    store_keep(profile->store, name);
    for (uint32_t i = profile->store->first_pseudo_row; i < profile->rows.count; i++) {
        if (strcmp(profile->rows.items[i].name, name) == 0) {
            return i;
        }
    }
    return add_pseudo_row(profile, PROFILE_HANDLERS, name);
}

static void add_pseudo_rows(struct builder *builder)
{
    static const char *const names[] = {
        [PROFILE_IDLE] = "<idle>",       [PROFILE_MASKED] = "<masked>",
        [PROFILE_OUTSIDE] = "<outside>", [PROFILE_INTERRUPT] = "<interrupt>",
        [PROFILE_TASK] = "<task>",       [PROFILE_UNKNOWN_CALLER] = "<unknown>",
        [PROFILE_CUT] = "<cut>",         [PROFILE_IDLE_OR_MASKED] = "<idle or masked>",
    };
    struct profile *profile = builder->profile;
    profile->store->first_pseudo_row = (uint32_t)profile->rows.count;
    for (uint32_t kind = PROFILE_IDLE; kind < COUNT_OF(names); kind++) {
        add_pseudo_row(profile, kind, names[kind]);
    }
    builder->any_handler_row = add_pseudo_row(profile, PROFILE_HANDLERS, "<in any handler>");
    VECTOR_FOR_EACH (struct suspects, suspects, builder->suspects) {
        suspects->row = suspects_row(profile, string_format("<in %s>", suspects->names));
        suspects->masked_row =
            suspects_row(profile, string_format("<masked or in %s>", suspects->names));
    }
}

bool rows_build(struct builder *builder, struct error *error)
{
    struct profile *profile = builder->profile;
    const struct profile_options *options = builder->options;
    if (options->by_line && !image_load_lines(profile->image, error)) {
        return false;
    }
    const char **shared = row_names_shared(builder);
    uint32_t *owners = find_owners(builder, shared);
    const char **names = row_names_of(builder, owners, shared);
    builder->entry_rows = memory_allocate(builder->code.function_count, sizeof(uint32_t));
    (options->by_line ? add_line_rows : add_function_rows)(builder, owners, names);
    add_pseudo_rows(builder);
    free(shared);
    free(names);
    free(owners);

    builder->dropped = memory_allocate(profile->rows.count, sizeof(bool));
    for (size_t i = 0; options->keep_samples != NULL && i < profile->rows.count; i++) {
        builder->dropped[i] = !options->keep_samples(options->user, &profile->rows.items[i]);
    }
    return true;
}
