/* Filters a block of readings on each tick of a millisecond, and sleeps in between. */
#include <stdint.h>

/* USER CODE BEGIN Includes */
#include <bareprof.h>
/* USER CODE END Includes */

#define SYSTICK ((volatile uint32_t *)0xe000e010)
#define SYSTICK_PRIORITY (*(volatile uint8_t *)0xe000ed23)
#define READINGS 512
#define TAPS 8

extern uint32_t SystemCoreClock;
static volatile uint32_t uwTick;
static int32_t readings[READINGS + TAPS];
static volatile int32_t output;

void SysTick_Handler(void)
{
    uwTick++;
}

static void start_tick(void)
{
    SYSTICK_PRIORITY = 0xf0;
    SYSTICK[1] = SystemCoreClock / 1000 - 1;
    SYSTICK[2] = 0;
    SYSTICK[0] = 7;
}

__attribute__((noinline)) static void acquire(void)
{
    static uint32_t noise = 1;
    for (int i = 0; i < READINGS; i++) {
        noise = noise * 1664525 + 1013904223;
        readings[i] = (int32_t)(noise >> 20);
    }
}

__attribute__((noinline)) static void smooth(void)
{
    for (int i = 0; i < READINGS; i++) {
        for (int tap = 0; tap < TAPS; tap++) {
            output = output / 2 + readings[i + tap];
        }
    }
}

int main(void)
{
    start_tick();

    /* USER CODE BEGIN 2 */
    bareprof_start();
    /* USER CODE END 2 */

    for (uint32_t done = 0;; done++) {
        while (uwTick == done) {
            __asm__ volatile("wfi");
        }
        acquire();
        smooth();
    }
}
