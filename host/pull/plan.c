#include "pull/plan.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "base/vector.h"
#include "image/arch/arch.h"
#include "image/frame_sizes.h"

#define FIRST_EXCEPTION 2U /* after the stack pointer and the reset */
#define MOST_EXCEPTIONS 512U

typedef VECTOR(struct plan_mode) mode_list;

static bool is_shell(const char *name)
{
    /* ThreadX and Zephyr */
    static const char *const shells[] = {"_tx_thread_shell_entry", "z_thread_entry"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        found |= strcmp(name, shells[i]) == 0;
    }
    return found;
}

static uint32_t roles_of(const struct image_function *function)
{
    const char *name = function->name;
    bool fragment = strstr(name, ".part.") != NULL || strstr(name, ".cold") != NULL;
    bool jumps = strstr(name, "setjmp") != NULL || strstr(name, "longjmp") != NULL;
    return (function->flags & IMAGE_FUNCTION_VENEER ? PLAN_VENEER : 0) |
           (fragment ? PLAN_FRAGMENT : 0) | (jumps ? PLAN_SWITCHER : 0) |
           (is_shell(name) ? PLAN_SHELL : 0) |
           (strcmp(name, "bareprof_sleep") == 0 ? PLAN_HOLDS_SLEEP : 0);
}

/* Marks the functions of that name in the source. A C++ name may be given without its arguments. */
static bool mark_region(const struct image *image, const char *wanted, bool *regions,
                        struct error *error)
{
    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        char *name = image_source_name(functions[i].name, true);
        if (strncmp(name, wanted, strlen(wanted)) == 0 &&
            strchr("(", name[strlen(wanted)]) != NULL) {
            found = regions[i] = true;
        }
        free(name);
    }
    return found || error_set(error,
                              "%s: has no function '%s' for --region; if the compiler has inlined "
                              "it, mark it noinline",
                              image_facts(image)->path, wanted);
}

static uint32_t put_functions(const struct image *image, const bool *regions, struct buffer *bytes,
                              struct buffer *code)
{
    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    for (size_t i = 0; i < count; i++) {
        uint32_t size = (uint32_t)MIN(functions[i].size, UINT32_MAX);
        const uint8_t *contents = image_bytes(image, functions[i].address, size);
        struct plan_function function = {.address = functions[i].address,
                                         .code_offset = code->size,
                                         .size = size,
                                         .code_size = contents != NULL ? size : 0,
                                         .family = functions[i].source,
                                         .roles = roles_of(&functions[i]) |
                                                  (regions[i] ? PLAN_REGION : 0)};
        buffer_append(bytes, &function, sizeof function);
        buffer_append(code, contents, function.code_size);
    }
    return (uint32_t)count;
}

static void note_mapping_symbol(void *list, const char *name, uint64_t value, bool in_code)
{
    if (in_code && name[0] == '$' && (name[1] == 'a' || name[1] == 't') &&
        (name[2] == '\0' || name[2] == '.')) {
        mode_list *modes = list;
        VECTOR_PUSH(*modes, (struct plan_mode){value & ~(uint64_t)1,
                                               name[1] == 'a' ? PLAN_ARM : PLAN_THUMB});
    }
}

/* Only a Cortex-A or -R has two sets. Mapping symbols come last, and so win. */
static uint32_t put_modes(const struct image *image, struct buffer *bytes)
{
    const struct image_facts *facts = image_facts(image);
    bool mixed = facts->machine == IMAGE_ARM && !facts->cortex_m;
    mode_list modes = {0};
    enum plan_instruction_set other = facts->cortex_m ? PLAN_THUMB : PLAN_RISCV;
    VECTOR_PUSH(modes, (struct plan_mode){0, mixed ? PLAN_ARM : other});
    if (mixed) {
        size_t count;
        const struct image_function *functions = image_functions(image, &count);
        for (size_t i = 0; i < count; i++) {
            bool thumb = functions[i].flags & IMAGE_FUNCTION_THUMB;
            VECTOR_PUSH(modes,
                        (struct plan_mode){functions[i].address, thumb ? PLAN_THUMB : PLAN_ARM});
        }
        image_each_symbol(image, note_mapping_symbol, &modes);
        VECTOR_SORT_BY_KEY(modes);
    }
    uint32_t count = (uint32_t)modes.count;
    buffer_append(bytes, modes.items, modes.count * sizeof *modes.items);
    VECTOR_FREE(modes);
    return count;
}

/* The table ends at the first word that can be no vector. */
static uint32_t put_vectors(const struct image *image, struct buffer *bytes)
{
    VECTOR(struct plan_vector) vectors = {0};
    struct index_map index = {0};
    uint64_t table;
    bool found = image_vector_table(image, &table);
    for (uint64_t number = FIRST_EXCEPTION; found && number < MOST_EXCEPTIONS; number++) {
        uint64_t slot = table + 4 * number;
        uint64_t pointer;
        if (!image_number(image, slot, 4, &pointer)) {
            break;
        }
        uint64_t address = image_code_address(image, pointer);
        if (pointer % 2 == 0 || image_function_at(image, address) == NO_INDEX) {
            found = pointer == 0 || number < 16; /* some chips keep a checksum in a reserved slot */
            continue;
        }
        uint32_t at = index_map_intern(&index, address, 0, (uint32_t)vectors.count);
        if (at == vectors.count) {
            VECTOR_PUSH(vectors, (struct plan_vector){address, number});
        } else {
            vectors.items[at].number = 0;
        }
    }
    uint32_t count = (uint32_t)vectors.count;
    buffer_append(bytes, vectors.items, vectors.count * sizeof *vectors.items);
    VECTOR_FREE(vectors);
    index_map_free(&index);
    return count;
}

static void put_frame(void *bytes, uint64_t address, uint32_t size)
{
    buffer_append(bytes, &(struct plan_frame){address, size}, sizeof(struct plan_frame));
}

/* Code whose frames cannot be followed has none, and no report of its stacks either. */
static uint64_t put_frames(const struct image *image, struct buffer *bytes)
{
    struct error ignored;
    size_t before = bytes->size;
    struct frame_sizes *sizes = frame_sizes_create(image, &ignored);
    if (sizes != NULL) {
        frame_sizes_each_change(sizes, put_frame, bytes);
    }
    frame_sizes_destroy(sizes);
    return (bytes->size - before) / sizeof(struct plan_frame);
}

bool plan_encode(const struct pull *pull, struct plan_header header, struct buffer *bytes,
                 struct error *error)
{
    const struct image *image = pull->image;
    size_t function_count;
    image_functions(image, &function_count);
    bool *regions = memory_allocate(function_count, sizeof *regions);
    bool ok = true;
    VECTOR_FOR_EACH (const char *const, name, pull->options->regions) {
        ok = ok && mark_region(image, *name, regions, error);
    }

    struct buffer lists = {0};
    struct buffer code = {0};
    snprintf(header.version, sizeof header.version, "%s", BAREPROF_VERSION);
    header.cortex_m = image_facts(image)->cortex_m;
    header.variant = image_architecture(image)->plain->variant;
    header.function_count = put_functions(image, regions, &lists, &code);
    header.mode_count = put_modes(image, &lists);
    header.vector_count = put_vectors(image, &lists);
    header.frame_count = put_frames(image, &lists);
    buffer_append(bytes, &header, sizeof header);
    buffer_append(bytes, lists.data, lists.size);
    buffer_append(bytes, code.data, code.size);
    buffer_free(&lists);
    buffer_free(&code);
    free(regions);
    return ok;
}
