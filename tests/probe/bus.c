#include "bus.h"

#include <stdlib.h>

#include "core.h"
#include "qemu.h"

#define RAM_BASE 0x20000000U
#define SYSTEM_BASE 0xe0000000U

enum {
    MAX_RANGES = 16,
    REMEMBERED_WORDS = 16384,
    LONGEST_RUN = 8
};

static struct bus_traffic traffic;

static struct {
    uint32_t start;
    uint32_t end;
} writable[MAX_RANGES];
static unsigned writable_count;

static struct {
    enum bus_fault kind;
    unsigned every;
    unsigned run; /* words still to spoil */
    uint32_t last_read[REMEMBERED_WORDS];
} injected;

static bool spoil(uint32_t address, uint32_t *value)
{
    uint32_t *last_read = &injected.last_read[address / 4 % REMEMBERED_WORDS];
    uint32_t stale = *last_read;
    *last_read = *value;
    if (injected.kind == BUS_SOUND) {
        return true;
    }
    if (injected.run == 0 && random() % injected.every == 0) {
        injected.run = 1 + (unsigned)random() % LONGEST_RUN;
    }
    if (injected.run == 0) {
        return true;
    }
    injected.run--;
    traffic.spoiled_words++;
    *value = injected.kind == BUS_JUNK    ? (uint32_t)random()
             : injected.kind == BUS_STALE ? stale
                                          : 0;
    return injected.kind != BUS_ERROR;
}

bool bus_read(uint32_t address, uint32_t *value)
{
    if (core_read(address, value)) {
        return true;
    }
    *value = qemu_read(address);
    if (address >= SYSTEM_BASE) {
        return true;
    }
    traffic.bytes_read += 4;
    return address < RAM_BASE || spoil(address, value);
}

void bus_write(uint32_t address, uint32_t value, unsigned bytes)
{
    if (core_write(address, value)) {
        return;
    }
    qemu_write(address, value, bytes);
    if (address >= SYSTEM_BASE) {
        return;
    }
    bool allowed = false;
    for (unsigned i = 0; i < writable_count; i++) {
        allowed |= address >= writable[i].start && address + bytes <= writable[i].end;
    }
    traffic.stray_writes += !allowed;
    traffic.bytes_written += bytes;
}

void bus_inject(enum bus_fault fault, unsigned every)
{
    injected.kind = fault;
    injected.every = every;
    injected.run = 0;
}

void bus_allow_writes(uint32_t start, uint32_t end)
{
    if (writable_count == MAX_RANGES) {
        abort();
    }
    writable[writable_count].start = start;
    writable[writable_count++].end = end;
}

const struct bus_traffic *bus_traffic(void)
{
    return &traffic;
}
