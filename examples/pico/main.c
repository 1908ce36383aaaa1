/* Takes a reading every two milliseconds, and saves the first full page of them to flash. */
#include <bareprof.h>

#include "hardware/flash.h"
#include "hardware/sync.h"
#include "pico/stdlib.h"

#define LOG_OFFSET (PICO_FLASH_SIZE_BYTES - FLASH_SECTOR_SIZE)

static uint8_t page[FLASH_PAGE_SIZE];

static uint8_t __noinline measure(void)
{
    static volatile uint32_t noise = 1;
    for (int i = 0; i < 5000; i++) {
        noise = noise * 1664525 + 1013904223;
    }
    return (uint8_t)(noise >> 24);
}

/* The SDK runs these two from RAM, with flash off. The profiler keeps its hooks out of that code.
 */
static void __noinline save_page(void)
{
    uint32_t interrupts = save_and_disable_interrupts();
    flash_range_erase(LOG_OFFSET, FLASH_SECTOR_SIZE);
    flash_range_program(LOG_OFFSET, page, sizeof page);
    restore_interrupts(interrupts);
}

int main(void)
{
    bareprof_start();
    for (uint32_t count = 0;; count++) {
        page[count % sizeof page] = measure();
        if (count == sizeof page - 1) {
            save_page();
        }
        sleep_ms(2);
    }
}
