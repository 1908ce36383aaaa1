/* Firmware of the usual shape, for Cortex-M: a tick reads a sensor, the main loop filters each
 * block of readings and queues a report, and the core sleeps in between. */
#include <stdint.h>

#define SYSTICK ((volatile uint32_t *)0xe000e010)
#define CPU_HZ 25000000
#define BLOCKS_A_SECOND 100
#define READINGS 256
#define TAPS 32
#define NOINLINE __attribute__((noipa))

static volatile uint32_t blocks;
static int16_t readings[READINGS + TAPS];
static int16_t taps[TAPS] = {1, 4, 9, 16, 9, 4, 1};
static int16_t filtered[READINGS];
static volatile uint32_t queue[READINGS];

NOINLINE static void read_sensor(void)
{
    static uint32_t noise = 1;
    for (int i = 0; i < READINGS + TAPS; i++) {
        noise = noise * 1664525 + 1013904223;
        readings[i] = (int16_t)(noise >> 20);
    }
}

void SysTick_Handler(void)
{
    read_sensor();
    blocks++;
}

NOINLINE static int16_t convolve(const int16_t *from)
{
    int32_t sum = 0;
    for (int i = 0; i < TAPS; i++) {
        sum += from[i] * taps[i];
    }
    return (int16_t)(sum >> 6);
}

NOINLINE static void filter(void)
{
    for (int i = 0; i < READINGS; i++) {
        filtered[i] = convolve(&readings[i]);
    }
}

NOINLINE static uint32_t checksum(const int16_t *data)
{
    uint32_t crc = 0;
    for (int i = 0; i < READINGS; i++) {
        crc ^= (uint16_t)data[i];
        for (int bit = 0; bit < 16; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        }
    }
    return crc;
}

NOINLINE static void send_report(void)
{
    uint32_t crc = checksum(filtered);
    __asm__ volatile("cpsid i" ::: "memory");
    for (int i = 0; i < READINGS; i++) {
        queue[i] = crc + (uint16_t)filtered[i];
    }
    __asm__ volatile("cpsie i" ::: "memory");
}

int main(void)
{
    SYSTICK[1] = CPU_HZ / BLOCKS_A_SECOND - 1;
    SYSTICK[0] = 7;
    for (uint32_t done = 0; done < 5 * BLOCKS_A_SECOND; done++) {
        while (blocks == done) {
            __asm__ volatile("wfi");
        }
        filter();
        send_report();
    }
    return 0;
}
