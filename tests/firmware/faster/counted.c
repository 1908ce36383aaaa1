/* Every count here is known by arithmetic. The tests find lines by their comments. */
#include <stdint.h>

#define APART __attribute__((noinline))

static volatile uint32_t sink;
volatile uint32_t rounds = 12000;

static inline __attribute__((always_inline)) void mix(uint32_t value)
{
    sink ^= value; /* mix */
}

APART void often(uint32_t value)
{
    mix(value); /* mix in often */
}

APART void seldom(uint32_t value)
{
    sink += value;
}

APART void spin(uint32_t turns)
{
#ifdef UNROLLED
#pragma clang loop unroll_count(4)
#endif
    for (uint32_t turn = 0; turn < turns; turn++) {
        sink += turn; /* turn */
    }
}

void (*volatile handlers[4])(uint32_t) = {often, often, often, seldom};

/* clang-format off */
APART void step(uint32_t round)
{
    handlers[round % 4](round); /* dispatch */
    if (round % 3 == 0) { spin(100); sink = 1; } else { often(1); sink += 2; } /* both ways */
    if (round > rounds) {
        seldom(sink); /* never */
    }
    mix(round); /* mix in step */
}
/* clang-format on */

int main(void)
{
    for (uint32_t round = 0; round < rounds; round++) {
        step(round);
    }
    return 0;
}
