/* Whether the chip runs the ELF. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "capture/drain_read.h"
#include "image/firmware_check.h"
#include "pull/probe.h"

/* More code than this is compared in blocks spread over all of it: a change that matters to a
 * profile moves everything after it. */
enum {
    COMPARED_BYTES = 65536,
    BLOCK_BYTES = 1024,
    BLOCKS_A_VISIT = 8
};

struct comparison {
    struct probe *probe;
    uint64_t address;
    size_t size;
    bool boots;                           /* it is in the range of code that the chip starts in */
    const struct image_function *differs; /* NULL if none does */
    bool blank;
};

/* Only functions count, since a section of code may also hold variables. In RAM, those that follow
 * a routine with no size seem to be part of it. */
static const struct image_function *first_difference(const struct comparison *block,
                                                     const uint8_t *chip)
{
    const struct image *image = block->probe->pull->image;
    const uint8_t *whole = image_bytes(image, block->address, block->size);
    for (size_t i = 0; i < block->size; i++) {
        const uint8_t *byte = whole != NULL ? whole + i : image_bytes(image, block->address + i, 1);
        if (byte != NULL && *byte != chip[i]) {
            uint32_t function = image_function_at(image, block->address + i);
            if (function != NO_INDEX &&
                (block->boots || !image_is_data(image, block->address + i))) {
                return &image_functions(image, &(size_t){0})[function];
            }
        }
    }
    return NULL;
}

static bool refuse(const struct comparison *block, struct error *error)
{
    const char *path = block->probe->pull->options->elf_path;
    if (block->blank) {
        return error_set(error,
                         "the chip does not run %s: its code at 0x%08" PRIx64 " reads as blank. "
                         "Flash it, and check that the chip is not locked or asleep",
                         path, block->address);
    }
    return error_set(error,
                     "the chip does not run %s: the code of %s (0x%08" PRIx64 ") differs. "
                     "Flash this ELF (--flash), or name the one that was flashed",
                     path, block->differs->name, block->differs->address);
}

static bool compare_block(void *context, struct error *error)
{
    struct comparison *block = context;
    struct target_memory *memory = &block->probe->link->memory;
    uint8_t chip[BLOCK_BYTES];
    if (!memory->read(memory->context, block->address, chip, block->size, error)) {
        return false;
    }
    block->differs = first_difference(block, chip);
    if (block->differs == NULL) {
        return true;
    }

    /* Before the chip is blamed, the read must be believed. */
    struct buffer again = {0};
    bool ok = drain_read(memory, block->address, block->size, NULL, &again, error);
    if (ok) {
        block->differs = first_difference(block, again.data);
        block->blank = memcmp(again.data, again.data + 1, again.size - 1) == 0;
    }
    buffer_free(&again);

    /* Flash may be off for a moment, while the firmware writes it. A failure is tried again. */
    bool may_return = block->blank && block->boots && !block->probe->at_rest;
    return ok && (block->differs == NULL || !may_return || refuse(block, error));
}

/* Stops at the first block that differs. */
static bool compare_range(struct comparison *block, uint64_t start, uint64_t end,
                          struct error *error)
{
    start = (start + 3) / 4 * 4;
    end = end / 4 * 4;
    uint64_t span = end > start ? end - start : 0;
    uint64_t blocks = (MIN(span, COMPARED_BYTES) + BLOCK_BYTES - 1) / BLOCK_BYTES;
    block->size = (size_t)MIN(span, BLOCK_BYTES);
    for (uint64_t i = 0; i < blocks && block->differs == NULL; i++) {
        block->address = start + (span - block->size) * i / MAX(blocks - 1, 1) / 4 * 4;
        bool let_run = i % BLOCKS_A_VISIT == BLOCKS_A_VISIT - 1 && !block->probe->at_rest;
        if ((let_run && !probe_run(block->probe, 0, error)) ||
            !probe_retry(block->probe, compare_block, block, error)) {
            return false;
        }
    }
    return true;
}

bool probe_check_code(struct probe *probe, uint64_t skip_start, uint64_t skip_end,
                      struct error *error)
{
    const struct image_facts *facts = image_facts(probe->pull->image);
    for (size_t i = 0; i < facts->code_count; i++) {
        struct image_range range = facts->code[i];

        /* The rest may be in RAM or behind a controller, and not be there yet. */
        bool boots =
            facts->code_count == 1 || (facts->entry >= range.start && facts->entry < range.end);
        if (!boots && probe->at_rest) {
            continue;
        }
        struct comparison block = {.probe = probe, .boots = boots};
        bool same = compare_range(&block, range.start, MIN(range.end, skip_start), error) &&
                    compare_range(&block, MAX(range.start, skip_end), range.end, error) &&
                    (block.differs == NULL || refuse(&block, error));
        if (!same && (boots || probe->link->broken)) {
            return false;
        }
        if (!same && block.differs != NULL) {
            pull_say(probe->pull,
                     "the chip's %s (0x%08" PRIx64 ") is not the ELF's, or is not loaded yet",
                     block.differs->name, block.differs->address);
        }
    }
    return true;
}

/* Each core has an equal part of the variable. */
static bool is_runtimes(const struct pull *pull, uint32_t core, uint64_t address, uint64_t size)
{
    static const char prefix[] = "bareprof_";
    const char *name = image_variable_at(pull->image, address);
    struct image_symbol symbol;
    return name != NULL && strncmp(name, prefix, strlen(prefix)) == 0 &&
           image_find_symbol(pull->image, name, &symbol) &&
           symbol.address + core * size == address && symbol.size == pull->cores * size;
}

bool probe_read_control(const struct probe *probe, uint32_t core, struct bareprof_control *control,
                        struct error *error)
{
    if (!drain_read_control(&probe->link->memory, pull_control_address(probe->pull, core), control,
                            error) ||
        !firmware_check_control(probe->pull->image, control, error)) {
        return false;
    }
    for (enum bareprof_table_id id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        uint64_t address = drain_table_address(control, id);
        uint32_t bytes = control->tables[id].bytes;
        if (bytes != 0 && !is_runtimes(probe->pull, core, address, bytes)) {
            return error_set(error,
                             "the control block is damaged: the ELF has no table of %" PRIu32
                             " bytes at 0x%08" PRIx64 ". Something in the firmware overwrites it, "
                             "or the chip runs another build",
                             bytes, address);
        }
    }
    return true;
}
