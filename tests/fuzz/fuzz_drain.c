/* A live pull from a chip whose RAM changes at will. The input is pairs of words: the number of a
 * word of RAM and its new value, or a larger number for a visit of the host. Whatever it reads, the
 * host must write only to the runtime's memory. */
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/drain.h"

#define BASE 0x20000000U
#define TABLE(member)                                                                              \
    {                                                                                              \
        BASE + offsetof(struct chip, member), sizeof chip.member                                   \
    }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum visit {
    FINISH = 1,
    REFRESH = 2,
    HALT = 4,
    STAND_STILL = 8
};

struct chip {
    uint32_t ring[64];
    struct bareprof_entry histogram[32];
    struct {
        struct bareprof_arcs_header header;
        struct bareprof_arc slots[16];
    } arcs;
    struct bareprof_task tasks[4];
    struct bareprof_control control;
};

static struct chip chip;

static char *place_of(uint64_t address, size_t size)
{
    if (address < BASE || address + size > BASE + sizeof chip) {
        abort();
    }
    return (char *)&chip + (address - BASE);
}

static bool read_chip(void *context, uint64_t address, void *data, size_t size, struct error *error)
{
    (void)context, (void)error;
    memcpy(data, place_of(address, size), size);
    return true;
}

static bool write_chip(void *context, uint64_t address, const void *data, size_t size,
                       struct error *error)
{
    (void)context, (void)error;
    memcpy(place_of(address, size), data, size);
    return true;
}

static void power_on(void)
{
    memset(&chip, 0, sizeof chip);
    chip.control = (struct bareprof_control){
        .magic = BAREPROF_MAGIC,
        .version = BAREPROF_FORMAT_VERSION,
        .address = BASE + offsetof(struct chip, control),
        .timer.hz = 1000000,
        .periods = {1000},
        .state = BAREPROF_RUNNING,
        .table_count = BAREPROF_TABLE_COUNT,
        .tables = {[BAREPROF_TABLE_HISTOGRAM] = TABLE(histogram),
                   [BAREPROF_TABLE_ARCS] = TABLE(arcs),
                   [BAREPROF_TABLE_TASKS] = TABLE(tasks),
                   [BAREPROF_TABLE_RING] = TABLE(ring)},
    };
}

/* Says whether the pull goes on. */
static bool visit(struct drain *drain, uint32_t choices)
{
    struct error error;
    bool rebooted = false;
    chip.control.acknowledged = chip.control.request.serial;
    if (!drain_look(drain, &rebooted, &error) || rebooted) {
        return !rebooted;
    }
    if (choices & HALT) {
        drain_note_halt(drain, choices >> 4, 0.002);
    }
    if ((choices & REFRESH) && drain->phase == DRAIN_GATHERING) {
        drain_refresh(drain, &error);
    }
    if (choices & STAND_STILL) {
        drain_read_as_it_stands(drain, DRAIN_HALTED, &error);
    } else {
        drain_advance(drain, choices & FINISH, &error);
    }
    return drain->phase != DRAIN_DONE;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    power_on();
    struct target_memory memory = {.read = read_chip, .write = write_chip};
    struct drain_settings settings = {.address = chip.control.address, .use_ring = size % 2 == 0};
    struct drain drain;
    drain_init(&drain, &memory, &settings, &chip.control, false);
    bool going_on = true;
    for (struct cursor input = cursor_over(data, size); going_on && cursor_left(&input) >= 8;) {
        size_t word = cursor_u32(&input);
        uint32_t value = cursor_u32(&input);
        if (word < sizeof chip / sizeof value) {
            memcpy((char *)&chip + word * sizeof value, &value, sizeof value);
        } else {
            going_on = visit(&drain, value);
        }
    }
    struct capture capture;
    struct error error;
    capture_init(&capture);
    drain_result(&drain, &capture, &error);
    capture_free(&capture);
    drain_withdraw(&drain);
    drain_free(&drain);
    return 0;
}
