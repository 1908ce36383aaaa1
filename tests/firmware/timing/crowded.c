/* 32 regions of 20 instructions, to fill a table of that size. */
#include <bareprof.h>

#define REGIONS 32
#define ROUNDS 100

static const char *const names[REGIONS] = {
    "accelerate", "brake",     "calibrate",   "decode",  "encode", "filter",   "gyroscope",
    "hash",       "integrate", "jog",         "key",     "log",    "modulate", "normalise",
    "observe",    "parse",     "quantise",    "receive", "steer",  "transmit", "unpack",
    "verify",     "watch",     "exchange",    "yield",   "zero",   "adc",      "dac",
    "pwm",        "debounce",  "interpolate", "checksum"};

static void run(unsigned number)
{
    const char *name = names[number];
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
