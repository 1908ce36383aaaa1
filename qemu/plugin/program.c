#include "program.h"

#include <string.h>

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/index_map.h"
#include "base/memory.h"
#include "base/sort.h"
#include "decode.h"

struct program program;

static struct buffer file;
static const struct plan_mode *modes;
static const struct plan_frame *frames;
static struct index_map vectors;
static struct function outside = {
    .address = UINT64_MAX, .roles = ROLE_OUTSIDE, .family = &outside, .surveyed = true};

static void read_file(const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (stream == NULL) {
        return;
    }
    char piece[16384];
    for (size_t size; (size = fread(piece, 1, sizeof piece, stream)) > 0;) {
        buffer_append(&file, piece, size);
    }
    fclose(stream);
}

static const void *take_array(struct cursor *cursor, uint64_t count, size_t size)
{
    return cursor_take(cursor, count * size);
}

bool program_load(const char *path, struct error *error)
{
    read_file(path);
    struct cursor cursor = cursor_over(file.data, file.size);
    const struct plan_header *plan = take_array(&cursor, 1, sizeof *plan);
    if (plan == NULL || strncmp(plan->version, BAREPROF_VERSION, sizeof plan->version) != 0) {
        return error_set(error, "%s: not from gmonpull %s; install both again", path,
                         BAREPROF_VERSION);
    }
    const struct plan_function *listed = take_array(&cursor, plan->function_count, sizeof *listed);
    modes = take_array(&cursor, plan->mode_count, sizeof *modes);
    const struct plan_vector *known = take_array(&cursor, plan->vector_count, sizeof *known);
    frames = take_array(&cursor, plan->frame_count, sizeof *frames);
    if (cursor.overrun) {
        return error_set(error, "%s: cut short", path);
    }

    const uint8_t *code = file.data + cursor.offset;
    program.plan = *plan;
    program.functions = memory_allocate(plan->function_count, sizeof *program.functions);
    for (size_t i = 0; i < plan->function_count; i++) {
        program.functions[i] = (struct function){
            .address = listed[i].address,
            .size = listed[i].size,
            .roles = listed[i].roles,
            .code = listed[i].code_size > 0 ? code + listed[i].code_offset : NULL,
            .family = &program.functions[listed[i].family],
            .traced = true,
            .least = {UINT64_MAX, UINT64_MAX},
        };
    }
    for (size_t i = 0; i < plan->vector_count; i++) {
        index_map_intern(&vectors, known[i].address, 0, (uint32_t)known[i].number);
    }
    return true;
}

/* Data among the code may be taken for a switch of stacks, which costs a little speed at most. */
static void survey(struct function *function)
{
    function->surveyed = true;
    for (uint64_t at = function->address; at < function->address + function->size;) {
        struct decoded instruction = decode(function, at, program_bits_at(function, at));
        function->roles |= instruction.sets_stack ? PLAN_SWITCHER | ROLE_SETS_STACK : 0;
        function->roles |= instruction.sets_process_stack ? ROLE_SETS_PROCESS_STACK : 0;
        function->roles |= instruction.saves_stack ? PLAN_SWITCHER : 0;
        function->roles |= instruction.branch == BRANCH_LEAVE_TRAP ? ROLE_LEAVES_TRAP : 0;
        at += instruction.size;
    }
}

struct function *program_function_at(uint64_t address)
{
    size_t count = sorted_count_up_to(program.functions, program.plan.function_count,
                                      sizeof *program.functions, address);
    struct function *function = count > 0 ? &program.functions[count - 1] : &outside;
    if (address - function->address >= function->size) {
        return &outside;
    }
    if (!function->surveyed) {
        survey(function);
    }
    return function;
}

enum plan_instruction_set program_set_at(uint64_t address)
{
    size_t count = sorted_count_up_to(modes, program.plan.mode_count, sizeof *modes, address);
    return (enum plan_instruction_set)modes[count - 1].set;
}

uint32_t program_frame_bytes(uint64_t address)
{
    size_t count = sorted_count_up_to(frames, program.plan.frame_count, sizeof *frames, address);
    return count > 0 ? (uint32_t)frames[count - 1].bytes : 0;
}

uint32_t program_bits_at(const struct function *function, uint64_t address)
{
    uint32_t bits = 0;
    for (unsigned i = 0; function->code != NULL && i < 4; i++) {
        uint64_t offset = address + i - function->address;
        bits |= offset < function->size ? (uint32_t)function->code[offset] << 8 * i : 0;
    }
    return bits;
}

bool program_is_vector(uint64_t address)
{
    return index_map_find(&vectors, address, 0) != NO_INDEX;
}

uint32_t program_vector_number(uint64_t address)
{
    uint32_t number = index_map_find(&vectors, address, 0);
    return number != NO_INDEX ? number : 0;
}

void program_learn_vector(uint64_t address)
{
    index_map_intern(&vectors, address, 0, 0);
}
