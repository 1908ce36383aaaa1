/* The bits that a preset's timer needs set, from its row in chips.txt. An address of 0 means that
 * there is no such bit. */
#ifndef BAREPROF_CHIPS_BITS_H
#define BAREPROF_CHIPS_BITS_H

#include "../runtime.h"

struct bareprof_bit {
    uint32_t address;
    uint32_t number;
};

#define BAREPROF_PAIRS(a, b, c, d, e, f)                                                           \
    {a, b}, {c, d},                                                                                \
    {                                                                                              \
        e, f                                                                                       \
    }
#define BAREPROF_PAIR_UP(...) BAREPROF_PAIRS(__VA_ARGS__)

static const struct {
    struct bareprof_bit clock, freeze, freeze_clock;
} bareprof_bits = {
#ifdef BAREPROF_TIMER_IS_PRESET
    BAREPROF_PAIR_UP(BAREPROF_CELL(BAREPROF_CELL_BITS))
#else
    BAREPROF_PAIRS(0, 0, 0, 0, 0, 0)
#endif
};

/* Reads the register back, since a peripheral answers only some cycles after its clock starts. */
BAREPROF_INLINE void bareprof_set_bit(struct bareprof_bit bit)
{
    if (bit.address != 0) {
        /* The core's own debug space has no second address. */
        uintptr_t address =
            bit.address < 0xe0000000u ? bit.address + BAREPROF_SECURE_ALIAS : bit.address;
        volatile uint32_t *word = (volatile uint32_t *)address;
        *word |= 1u << bit.number;
        (void)*word;
    }
}

#endif
