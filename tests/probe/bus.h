/* The chip's address space as the debugger sees it. Traffic is counted, and faults are put in. */
#ifndef PROBE_BUS_H
#define PROBE_BUS_H

#include <stdbool.h>
#include <stdint.h>

enum bus_fault {
    BUS_SOUND,
    BUS_ZEROS, /* as some chips give while asleep */
    BUS_JUNK,
    BUS_STALE, /* what the word held when it was last read, which tears a structure */
    BUS_ERROR,
};

/* Of memory: debug and system registers are left out. */
struct bus_traffic {
    unsigned long bytes_read;
    unsigned long bytes_written;
    unsigned long stray_writes; /* outside every range given to bus_allow_writes */
    unsigned long spoiled_words;
};

/* `address` is that of a word. Returns false for a bus error. */
bool bus_read(uint32_t address, uint32_t *value);
void bus_write(uint32_t address, uint32_t value, unsigned bytes);

/* From now on, one read of RAM in `every` starts a run of up to eight spoiled words. */
void bus_inject(enum bus_fault fault, unsigned every);

void bus_allow_writes(uint32_t start, uint32_t end);
const struct bus_traffic *bus_traffic(void);

#endif
