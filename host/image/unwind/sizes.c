#include "image/unwind/sizes.h"

#include "base/memory.h"

#define LONGEST_CONTEXT_SAVE 64 /* instructions, from the start of the handler */

struct frame_sizes *frame_sizes_create(const struct image *image, struct error *error)
{
    struct frame_sizes *sizes = memory_allocate(1, sizeof *sizes);
    if (!code_open(&sizes->code, image, error)) {
        free(sizes);
        return NULL;
    }
    survey_make(&sizes->survey, &sizes->code);
    return sizes;
}

void frame_sizes_destroy(struct frame_sizes *sizes)
{
    if (sizes != NULL) {
        survey_free(&sizes->survey);
        free(sizes);
    }
}

static struct frame_size size_of_site(const struct site *site)
{
    return site != NULL ? (struct frame_size){site->depth, site->depth_varies, site->new_stack}
                        : (struct frame_size){.varies = true};
}

struct frame_size frame_size_at(const struct frame_sizes *sizes, uint64_t pc)
{
    return size_of_site(survey_site(&sizes->survey, (uint32_t)pc));
}

struct frame_size frame_size_in_call(const struct frame_sizes *sizes, uint64_t back)
{
    const struct site *site = survey_site(&sizes->survey, (uint32_t)back + 1);
    bool jumped = site == NULL && code_function_at(&sizes->code, (uint32_t)back - 1) != NULL;
    return jumped ? (struct frame_size){0} : size_of_site(site);
}

uint32_t frame_size_of_function(const struct frame_sizes *sizes, uint64_t address)
{
    const struct routine *routine =
        survey_routine_around(&sizes->survey, &sizes->code, (uint32_t)address);
    return routine != NULL ? routine->deepest : 0;
}

void frame_sizes_each_change(const struct frame_sizes *sizes,
                             void (*visit)(void *context, uint64_t address, uint32_t bytes),
                             void *context)
{
    uint32_t last = 0;
    VECTOR_FOR_EACH (const struct site, site, sizes->survey.sites) {
        if (site->key % 2 == 0 && site->depth != last) {
            last = site->depth;
            visit(context, sizes->code.high | site->key, last);
        }
    }
}

/* ---- Cortex-M ---- */

/* Runs straight through the handler, with the process stack pointer as the one known address. A
 * kernel skips only the floating-point registers. */
static bool measure_save(const struct code *code, uint32_t address, bool floats, uint32_t *bytes)
{
    struct frame frame = {0};
    struct effect instruction;
    bool reads = false;
    int64_t lowest = 0;
    for (int i = 0; i < LONGEST_CONTEXT_SAVE && code_decode(code, address, &instruction); i++) {
        address += instruction.size;
        struct value base = frame.registers[instruction.first];
        if (instruction.floating && !floats) {
            continue;
        }
        if (base.kind == VALUE_STACK && instruction.operation == OPERATION_STORE) {
            lowest = MIN(lowest, (int64_t)base.number + (int32_t)instruction.constant);
        } else if (base.kind == VALUE_STACK && instruction.floating) {
            lowest = MIN(lowest, (int64_t)base.number + (int32_t)instruction.advance);
        }
        bool jumps = frame_execute(&frame, code, &instruction);
        if (instruction.operation == OPERATION_READ_PROCESS_SP) {
            frame.registers[instruction.target] = (struct value){VALUE_STACK, 0};
            reads = true;
        }
        if (jumps && instruction.link != REGISTER_ZERO) {
            frame_after_call(&frame, code->convention, false);
        } else if (jumps && instruction.condition == CONDITION_ALWAYS) {
            break;
        }
    }
    *bytes = (uint32_t)-lowest;
    return reads;
}

struct context_save frame_context_save(const struct frame_sizes *sizes, uint64_t handler)
{
    struct context_save save;
    save.reads_process_stack = measure_save(&sizes->code, (uint32_t)handler, false, &save.bytes);
    measure_save(&sizes->code, (uint32_t)handler, true, &save.bytes_with_floats);
    return save;
}

bool frame_resets_main_stack(const struct frame_sizes *sizes, uint64_t address)
{
    const struct routine *routine =
        survey_routine_around(&sizes->survey, &sizes->code, (uint32_t)address);
    return routine != NULL && routine->sets_main_sp;
}

bool frame_uses_floats_at(const struct frame_sizes *sizes, uint64_t pc)
{
    struct effect instruction;
    return code_decode(&sizes->code, (uint32_t)pc, &instruction) && instruction.floating;
}
