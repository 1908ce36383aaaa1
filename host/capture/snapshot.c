#include "capture/snapshot.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"

/* Twice what the runtime can be built with. */
#define LARGEST_TABLE (8u << 20)

/* The last contexts are the tasks'. */
#define TASK_CONTEXTS (BAREPROF_CONTEXT_OTHER_TASK - BAREPROF_CONTEXT_FIRST_TASK + 1)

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
    uint32_t ring_bytes = control->tables[BAREPROF_TABLE_RING].bytes;
    if ((control->tables[BAREPROF_TABLE_HISTOGRAM].bytes == 0) ==
            (control->tables[BAREPROF_TABLE_STACKS].bytes == 0) ||
        (ring_bytes & (ring_bytes - 1)) != 0) {
        return "its list of tables";
    }
    if (control->state > BAREPROF_FAULTED || control->mode > BAREPROF_PAUSED ||
        control->rate_slot >= BAREPROF_RATE_SLOTS || control->core >= BAREPROF_MOST_CORES) {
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

static bool check_control(const struct bareprof_control *control, uint64_t address,
                          struct error *error)
{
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
    return damage == NULL ||
           error_set(error, "the control block at 0x%08" PRIx64 " is damaged: %s cannot be right",
                     address, damage);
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
    cursor_seek(&cursor, offsetof(struct bareprof_control, blind));
    control->blind = cursor_u16(&cursor);
    control->left_out = cursor_u16(&cursor);
    for (size_t id = control->table_count; id < BAREPROF_TABLE_COUNT; id++) {
        control->tables[id] = (struct bareprof_table){0};
    }
    if (control->magic == BAREPROF_MAGIC && control->version == 1) {
        return error_set(error, "the target runs the runtime of bareprof 0.1, which cannot be "
                                "pulled live: rebuild the firmware with this version");
    }
    return check_control(control, address, error);
}

static uint32_t word_at(const uint8_t *bytes, size_t offset)
{
    struct cursor cursor = cursor_over(bytes + offset, sizeof(uint32_t));
    return cursor_u32(&cursor);
}

bool snapshot_read_control(struct snapshot *snapshot, const struct target_memory *memory,
                           uint64_t address, struct error *error)
{
    const size_t tables_at = offsetof(struct bareprof_control, tables);
    _Static_assert(offsetof(struct bareprof_control, tables) >= FORMAT1_CONTROL_BYTES,
                   "the first read is within a control block of either format");
    uint8_t bytes[sizeof snapshot->control] = {0};
    snapshot->format1 = (struct format1_rest){0};
    if (!memory->read(memory->context, address, bytes, FORMAT1_CONTROL_BYTES, error)) {
        return false;
    }
    if (word_at(bytes, offsetof(struct bareprof_control, version)) == 1) {
        format1_convert_control(bytes, &snapshot->control, &snapshot->format1);
        return check_control(&snapshot->control, address, error);
    }
    if (!memory->read(memory->context, address, bytes, tables_at, error)) {
        return false;
    }
    size_t tables =
        MIN(word_at(bytes, offsetof(struct bareprof_control, table_count)), BAREPROF_TABLE_COUNT);
    return (tables == 0 || memory->read(memory->context, address + tables_at, bytes + tables_at,
                                        tables * sizeof(struct bareprof_table), error)) &&
           snapshot_parse_control(bytes, address, &snapshot->control, error);
}

bool snapshot_read(struct snapshot *snapshot, const struct target_memory *memory, uint64_t address,
                   struct error *error)
{
    if (!snapshot_read_control(snapshot, memory, address, error)) {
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

unsigned snapshot_context_bits(const struct snapshot *snapshot)
{
    return snapshot->control.version == 1 ? FORMAT1_CONTEXT_BITS : BAREPROF_CONTEXT_BITS;
}

uint64_t snapshot_code_address(const struct snapshot *snapshot, uint32_t word)
{
    return (uint64_t)snapshot->control.address_high << 32 | (word & ~1u);
}

/* A slot beyond the table is the one for other tasks. So is one that was filled only after the
 * table was last read. */
static void describe_task(const struct snapshot *snapshot, uint32_t slot,
                          struct capture_context *context)
{
    const struct buffer *tasks = &snapshot->tables[BAREPROF_TABLE_TASKS];
    struct cursor cursor = cursor_over(tasks->data, tasks->size);
    cursor_seek(&cursor, slot * sizeof(struct bareprof_task));
    context->kind = CAPTURE_TASK;
    context->id = cursor_u32(&cursor);
    const uint8_t *name = cursor_take(&cursor, BAREPROF_NAME_BYTES);
    if (name != NULL) {
        memcpy(context->name, name, BAREPROF_NAME_BYTES);
    }
}

uint32_t snapshot_context(const struct snapshot *snapshot, uint32_t number, struct capture *capture)
{
    uint32_t first_task = (1u << snapshot_context_bits(snapshot)) - TASK_CONTEXTS;
    struct capture_context context = {.core = snapshot->control.core};
    if (number >= first_task) {
        describe_task(snapshot, number - first_task, &context);
    } else if (number != 0 && number != BAREPROF_CONTEXT_RIVAL) {
        context.kind = CAPTURE_HANDLER;
        context.id = number;
    }
    return capture_add_context(capture, &context);
}

bool snapshot_sample(const struct snapshot *snapshot, uint32_t pc, uint32_t tag,
                     struct capture *capture, struct capture_sample *sample, struct error *error)
{
    const struct bareprof_control *control = &snapshot->control;
    uint32_t contexts = 1u << snapshot_context_bits(snapshot);
    uint32_t rate_slot = tag / contexts;
    uint32_t number = tag % contexts;
    if (rate_slot >= BAREPROF_RATE_SLOTS || control->periods[rate_slot] == 0 ||
        control->timer.hz == 0) {
        return error_set(error, "a sample has a rate that was never set");
    }

    uint32_t flags = number == BAREPROF_CONTEXT_RIVAL ? CAPTURE_SAMPLE_BEHIND_HANDLER : 0;
    if ((flags == 0 || control->blind) && (pc & BAREPROF_PC_MASKED) != 0) {
        flags |= CAPTURE_SAMPLE_LATE | (control->blind ? CAPTURE_SAMPLE_PERHAPS_BEHIND : 0);
    }
    capture->facts.timer_hz = control->timer.hz;
    *sample = (struct capture_sample){
        .pc = snapshot_code_address(snapshot, pc),
        .context = snapshot_context(snapshot, number, capture),
        .caller = NO_INDEX,
        .period = control->periods[rate_slot],
        .flags = flags,
    };
    return true;
}
