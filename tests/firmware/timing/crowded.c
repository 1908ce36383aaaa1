/* 32 regions of 20 instructions, to fill a table of that size. Their names lie at uneven distances,
 * as functions do, since a hash spreads even ones too well. */
#include <bareprof.h>

#define REGIONS 32
#define ROUNDS 100
#define NAME(number) [number * number * 3 + 2 * number] = '0' + number
#define FOUR(first) NAME((first)), NAME((first + 1)), NAME((first + 2)), NAME((first + 3))

static const char names[REGIONS * REGIONS * 3] = {FOUR(0),  FOUR(4),  FOUR(8),  FOUR(12),
                                                  FOUR(16), FOUR(20), FOUR(24), FOUR(28)};

static void run(unsigned number)
{
    const char *name = &names[number * number * 3 + 2 * number];
    bareprof_timing_enter(name, BAREPROF_REGION_MARK);
    __asm__ volatile(".rept 20\nnop\n.endr");
    bareprof_timing_exit(name, BAREPROF_REGION_MARK);
}

int main(void)
{
    for (unsigned i = 0; i < ROUNDS * REGIONS; i++) {
        run(i % REGIONS);
    }
    bareprof_reset();
    for (unsigned i = ROUNDS * REGIONS; i-- != 0;) {
        run(i % REGIONS);
    }
    return 0;
}
