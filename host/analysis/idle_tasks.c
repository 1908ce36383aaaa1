#include "analysis/idle_tasks.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/string_map.h"

#define LONGEST_IDLE_LOOP 40U
#define DEEPEST_IDLE_CALL 16U
#define LEAST_IDLE_CODE 0.05 /* of an unnamed task's time, for it to be the idle task */

/* Only a kernel's idle task runs these. */
// clang-format off
static const char *const idle_names[] = {
    /* FreeRTOS */
    "prvIdleTask", "prvPassiveIdleTask", "prvCheckTasksWaitingTermination",
    "prvGetExpectedIdleTime", "vApplicationIdleHook", "vApplicationPassiveIdleHook",
    /* RTX, ChibiOS and RT-Thread */
    "osRtxIdleThread", "os_idle_demon", "_idle_thread", "__idle_thread", "rt_thread_idle_entry",
    "idle_thread_entry",
    /* Micrium's two kernels, embOS and NuttX */
    "OS_TaskIdle", "OSTaskIdleHook", "OS_IdleTask", "OSIdleTaskHook", "OS_Idle", "up_idle",
};
// clang-format on

static void find_functions(struct builder *builder)
{
    struct string_map names = {0};
    for (uint32_t i = 0; i < COUNT_OF(idle_names); i++) {
        string_map_intern(&names, idle_names[i], strlen(idle_names[i]), i);
    }
    for (size_t i = 0; i < builder->code.function_count; i++) {
        const char *name = builder->code.functions[i].name;
        builder->idle_functions[i] = string_map_find(&names, name, strcspn(name, ".")) != NO_INDEX;
        builder->any_idle_function |= builder->idle_functions[i];
    }
    string_map_free(&names);
}

/* ThreadX waits in its scheduler, from one of these labels to the jump back to it. */
static struct image_range find_loop(struct code_reader *reader)
{
    static const char *const labels[] = {"__tx_ts_wait", "_tx_thread_schedule_loop",
                                         "__tx_thread_schedule_loop"};
    struct image_symbol label;
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (!image_find_symbol(reader->image, labels[i], &label)) {
            continue;
        }
        uint64_t start = image_code_address(reader->image, label.address);
        const struct instruction *at = code_instruction_at(reader, start);
        for (unsigned n = 0; at != NULL && n < LONGEST_IDLE_LOOP; n++) {
            if (at->kind == INSTRUCTION_JUMP && at->target == start) {
                return (struct image_range){start, at->address + at->size};
            }
            at = code_instruction_at(reader, at->address + at->size);
        }
    }
    return (struct image_range){0};
}

/* "IDLE" and "IDLE1" in FreeRTOS, "idle" and "idle 01" in Zephyr. */
static bool has_idle_name(const struct capture_context *task)
{
    const char *rest = task->name;
    for (const char *letter = "idle"; *letter != '\0'; letter++) {
        if (tolower((unsigned char)*rest++) != *letter) {
            return false;
        }
    }
    return rest[strspn(rest, " 0123456789")] == '\0';
}

static bool is_idle_code(const struct builder *builder, uint64_t address)
{
    uint32_t function = image_function_at(builder->code.image, address);
    return function != NO_INDEX && builder->idle_functions[function];
}

/* A switch of tasks is not atomic, so a stray sample of the idle task's may be another's. */
static void find_tasks(struct builder *builder)
{
    const struct capture *capture = builder->capture;
    struct tally {
        double idle;
        double all;
    } *tallies = memory_allocate(capture->contexts.count, sizeof *tallies);
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        if (capture->contexts.items[sample->context].kind == CAPTURE_TASK) {
            tallies[sample->context].all += (double)sample->events;
            tallies[sample->context].idle +=
                is_idle_code(builder, sample->pc) ? (double)sample->events : 0;
        }
    }
    for (size_t i = 0; i < capture->contexts.count; i++) {
        const struct capture_context *task = &capture->contexts.items[i];
        builder->idle_contexts[i] =
            task->kind == CAPTURE_TASK && task->id != 0 &&
            (has_idle_name(task) || (task->entry != 0 && is_idle_code(builder, task->entry)) ||
             tallies[i].idle > LEAST_IDLE_CODE * tallies[i].all);
    }
    free(tallies);
}

void idle_tasks_find(struct builder *builder)
{
    builder->idle_functions = memory_allocate(builder->code.function_count, sizeof(bool));
    builder->idle_contexts = memory_allocate(builder->profile->contexts.count, sizeof(bool));
    find_functions(builder);
    find_tasks(builder);
    builder->idle_loop =
        builder->options->literal ? (struct image_range){0} : find_loop(&builder->code);
}

bool idle_tasks_hold(const struct builder *builder, const struct capture_sample *sample)
{
    if (builder->idle_contexts[sample->context] ||
        (sample->pc >= builder->idle_loop.start && sample->pc < builder->idle_loop.end)) {
        return true;
    }
    if (!builder->any_idle_function ||
        builder->profile->contexts.items[sample->context].kind == CAPTURE_HANDLER) {
        return false;
    }
    const struct capture_frame *frames = builder->capture->frames.items;
    bool idle = is_idle_code(builder, sample->pc);
    uint32_t at = sample->caller;
    for (unsigned depth = 0; !idle && at != NO_INDEX && depth < DEEPEST_IDLE_CALL; depth++) {
        idle =
            frames[at].kind == CAPTURE_FRAME_CALL && is_idle_code(builder, frames[at].address - 1);
        at = frames[at].parent;
    }
    return idle;
}
