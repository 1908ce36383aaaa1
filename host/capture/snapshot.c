#include "capture/snapshot.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/stack_table.h"
#include "capture/tables.h"

/* Twice what the runtime can be built with. */
#define LARGEST_TABLE (8u << 20)

#define CONTEXT_MASK ((1u << BAREPROF_CONTEXT_BITS) - 1)

void snapshot_free(struct snapshot *snapshot)
{
    for (size_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        buffer_free(&snapshot->tables[id]);
    }
}

static const char *find_damage(const struct bareprof_control *control)
{
    for (size_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        const struct bareprof_table *table = &control->tables[id];
        if (table->bytes > LARGEST_TABLE || (table->bytes | table->address) % 4 != 0 ||
            table->address > UINT32_MAX - table->bytes) {
            return "a table's address or size";
        }
    }
    if ((control->tables[BAREPROF_TABLE_HISTOGRAM].bytes == 0) ==
        (control->tables[BAREPROF_TABLE_STACKS].bytes == 0)) {
        return "its list of tables";
    }
    if (control->state > BAREPROF_FAULTED || control->bank > BAREPROF_BANK_HIGH ||
        control->paused > 1 || control->rate_slot >= BAREPROF_RATE_SLOTS) {
        return "its state";
    }
    return control->version == 0 ? "its version" : NULL;
}

bool snapshot_refuse_version(uint32_t version, struct error *error)
{
    return error_set(error,
                     "the runtime has format version %" PRIu32 ", from a newer bareprof; "
                     "this one (%s) reads version %u: upgrade it",
                     version, BAREPROF_VERSION, BAREPROF_FORMAT_VERSION);
}

bool snapshot_parse_control(const void *bytes, uint64_t address, struct bareprof_control *control,
                            struct error *error)
{
    uint32_t words[sizeof *control / sizeof(uint32_t)];
    struct cursor cursor = cursor_over(bytes, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        words[i] = cursor_u32(&cursor);
    }
    memcpy(control, words, sizeof words);

    if (control->magic == 0) {
        return error_raise(error, ERROR_NOT_STARTED,
                           "the runtime was never started: call bareprof_start() once the "
                           "clocks are set up");
    }
    if (control->magic != BAREPROF_MAGIC) {
        return error_set(error,
                         "there is no control block at 0x%08" PRIx64 ": it is damaged, the "
                         "firmware has not reached main, or this is not the ELF that it runs",
                         address);
    }
    if (control->version > BAREPROF_FORMAT_VERSION) {
        return snapshot_refuse_version(control->version, error);
    }
    const char *damage =
        control->address != (uint32_t)address ? "its address" : find_damage(control);
    if (damage != NULL) {
        return error_set(error,
                         "the control block at 0x%08" PRIx64 " is damaged: %s cannot be right",
                         address, damage);
    }
    return true;
}

bool snapshot_read(struct snapshot *snapshot, const struct target_memory *memory, uint64_t address,
                   struct error *error)
{
    uint8_t bytes[sizeof snapshot->control];
    if (!memory->read(memory->context, address, bytes, sizeof bytes, error) ||
        !snapshot_parse_control(bytes, address, &snapshot->control, error)) {
        return false;
    }
    for (size_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        const struct bareprof_table *table = &snapshot->control.tables[id];
        snapshot->tables[id].size = 0;
        if (table->bytes != 0 &&
            !memory->read(memory->context, snapshot_code_address(snapshot, table->address),
                          buffer_extend(&snapshot->tables[id], table->bytes), table->bytes,
                          error)) {
            return false;
        }
    }
    return true;
}

enum bareprof_table_id snapshot_sample_table(const struct bareprof_control *control)
{
    return control->tables[BAREPROF_TABLE_STACKS].bytes != 0 ? BAREPROF_TABLE_STACKS
                                                             : BAREPROF_TABLE_HISTOGRAM;
}

uint64_t snapshot_code_address(const struct snapshot *snapshot, uint32_t word)
{
    return (uint64_t)snapshot->control.address_high << 32 | (word & ~1u);
}

static bool describe_context(const struct snapshot *snapshot, uint32_t number,
                             struct capture_context *context)
{
    if (number < BAREPROF_CONTEXT_FIRST_TASK) {
        context->kind = number == 0 ? CAPTURE_MAIN_THREAD : CAPTURE_HANDLER;
        context->id = number;
        return true;
    }
    context->kind = CAPTURE_TASK;
    if (number == BAREPROF_CONTEXT_OTHER_TASK) {
        return true;
    }
    const struct buffer *tasks = &snapshot->tables[BAREPROF_TABLE_TASKS];
    struct cursor cursor = cursor_over(tasks->data, tasks->size);
    cursor_seek(&cursor, (number - BAREPROF_CONTEXT_FIRST_TASK) * sizeof(struct bareprof_task));
    context->id = cursor_u32(&cursor);
    const uint8_t *name = cursor_take(&cursor, BAREPROF_NAME_BYTES);
    if (name != NULL) {
        memcpy(context->name, name, BAREPROF_NAME_BYTES);
    }
    return name != NULL;
}

bool snapshot_sample(const struct snapshot *snapshot, uint32_t pc, uint32_t tag,
                     struct capture *capture, struct capture_sample *sample, struct error *error)
{
    uint32_t rate_slot = tag >> BAREPROF_CONTEXT_BITS;
    struct capture_context context = {0};
    if (rate_slot >= BAREPROF_RATE_SLOTS || snapshot->control.periods[rate_slot] == 0 ||
        snapshot->control.timer.hz == 0) {
        return error_set(error, "a sample has a rate that was never set");
    }
    if (!describe_context(snapshot, tag & CONTEXT_MASK, &context)) {
        return error_set(error, "a sample belongs to a task that is not in the task table");
    }
    capture->facts.timer_hz = snapshot->control.timer.hz;
    *sample = (struct capture_sample){
        .pc = snapshot_code_address(snapshot, pc),
        .context = capture_add_context(capture, &context),
        .caller = NO_INDEX,
        .period = snapshot->control.periods[rate_slot],
        .flags = (pc & BAREPROF_PC_MASKED) != 0 ? CAPTURE_SAMPLE_MASKED : 0,
    };
    return true;
}

bool snapshot_add_samples(const struct snapshot *snapshot, const void *bank, size_t size,
                          struct capture *capture, struct error *error)
{
    if (snapshot_sample_table(&snapshot->control) == BAREPROF_TABLE_STACKS) {
        return stack_table_decode(snapshot, bank, size, capture, error);
    }
    return histogram_table_decode(snapshot, bank, size, capture, error);
}

/* The handler runs once for an event, but once for a whole run of masked ones. */
static uint64_t estimate_handler_ticks(const struct bareprof_totals *totals,
                                       const struct capture *capture)
{
    double interrupts = (double)capture_samples_taken(capture);
    double all_ticks = 0;
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        all_ticks += (double)sample->events * sample->period;
    }
    double ticks = interrupts * totals->timed_ticks / MAX(totals->timed_samples, 1);
    return (uint64_t)MIN(ticks, MIN(all_ticks, 0x1p63));
}

bool snapshot_add_totals(const struct snapshot *snapshot, struct capture *capture,
                         struct error *error)
{
    const struct bareprof_control *control = &snapshot->control;
    struct capture_facts *facts = &capture->facts;
    facts->timer_hz = control->timer.hz;
    facts->period = control->periods[control->rate_slot];
    facts->handler_ticks = estimate_handler_ticks(&control->totals, capture);
    facts->sample_table_bytes = control->tables[snapshot_sample_table(control)].bytes;
    facts->features |= control->timer.hz == 0 ? CAPTURE_TIMER_TAKEN : 0;
    facts->features |= control->tables[BAREPROF_TABLE_STACKS].bytes != 0 ? CAPTURE_HAS_STACKS : 0;
    facts->features |= control->tables[BAREPROF_TABLE_TASKS].bytes != 0 ? CAPTURE_HAS_TASKS : 0;
    if (control->state == BAREPROF_FAULTED) {
        facts->features |= CAPTURE_FAULTED;
        facts->fault_pc = snapshot_code_address(snapshot, control->fault_pc);
    }
    return (snapshot->tables[BAREPROF_TABLE_ARCS].size == 0 ||
            arc_table_decode(snapshot, capture, error)) &&
           (snapshot->tables[BAREPROF_TABLE_TIMING].size == 0 ||
            timing_table_decode(snapshot, capture, error));
}

bool snapshot_to_capture(const struct snapshot *snapshot, struct capture *capture,
                         struct error *error)
{
    const struct buffer *table = &snapshot->tables[snapshot_sample_table(&snapshot->control)];
    size_t banks = snapshot->control.bank == BAREPROF_BANK_WHOLE ? 1 : 2;
    size_t size = table->size / banks;
    for (size_t bank = 0; size != 0 && bank < banks; bank++) {
        if (!snapshot_add_samples(snapshot, table->data + bank * size, size, capture, error)) {
            return false;
        }
    }
    return snapshot_add_totals(snapshot, capture, error);
}
