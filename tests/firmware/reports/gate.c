/* A job for the regression gate. Tests change the constants in the ELF. */
#include <stdint.h>

#define FRAMES 400
#define FUNCTION __attribute__((noipa))

const volatile uint32_t decode_steps = 500;
const volatile uint32_t filter_steps = 300;
const volatile uint32_t checksum_steps = 200;

static volatile uint32_t state;

static inline __attribute__((always_inline)) void work(uint32_t steps)
{
    for (uint32_t i = 0; i < steps; i++) {
        state = state * 1664525 + 1013904223;
    }
}

FUNCTION static void decode(void)
{
    work(decode_steps);
}

FUNCTION static void filter(void)
{
    work(filter_steps);
}

FUNCTION static void checksum(void)
{
    work(checksum_steps);
}

int main(void)
{
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        decode();
        filter();
        checksum();
    }
    return 0;
}
