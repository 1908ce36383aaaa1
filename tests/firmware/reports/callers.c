/* Two callers of the compiler's floating-point library, which has no hooks; two functions that the
 * compiler folds into one; and two that call each other. */
#define KEPT __attribute__((noipa))

static volatile double real = 1.5;
static volatile unsigned sink;
static volatile unsigned lengths[] = {900, 100};

KEPT void multiply_often(void)
{
    for (int i = 0; i < 3000; i++) {
        real = real * 1.0001 - 0.0001;
    }
}

KEPT void multiply_seldom(void)
{
    for (int i = 0; i < 1000; i++) {
        real = real * 0.9999 - 0.0002;
    }
}

static __attribute__((noinline)) void crc_update(unsigned count)
{
    while (count-- > 0) {
        sink += count;
    }
}

static __attribute__((noinline)) void audio_mix(unsigned count)
{
    while (count-- > 0) {
        sink += count;
    }
}

KEPT void odd(int depth);

KEPT void even(int depth)
{
    for (volatile int i = 0; i < 100; i++) {
    }
    if (depth > 0) {
        odd(depth - 1);
    }
    sink++;
}

KEPT void odd(int depth)
{
    for (volatile int i = 0; i < 150; i++) {
    }
    even(depth);
    sink++;
}

int main(void)
{
    for (int i = 0; i < 50; i++) {
        multiply_often();
        multiply_seldom();
        crc_update(lengths[0]);
        if (i % 10 == 0) {
            audio_mix(lengths[1]);
        }
        even(6);
    }
    return 0;
}
