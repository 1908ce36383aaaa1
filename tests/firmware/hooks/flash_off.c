/* A flash driver in RAM. While it works, the MPU makes any access to flash fault. */
#include <board.h>
#include <stdint.h>

#include "mpu.h"

static volatile uint32_t sent;

static SEPARATE BOARD_RAMFUNC void send_command(void)
{
    sent++;
}

static SEPARATE BOARD_RAMFUNC void wait_until_ready(void)
{
    sent++;
}

static inline __attribute__((always_inline)) void send_address(void)
{
    sent++;
}

static SEPARATE BOARD_RAMFUNC void erase(void (*wait)(void))
{
    mask_interrupts();
    MPU_CONTROL = MPU_ON_WITH_DEFAULT_MAP;
    __asm__ volatile("dsb\n isb" ::: "memory");
    send_command();
    send_address();
    wait();
    MPU_CONTROL = 0;
    __asm__ volatile("dsb\n isb" ::: "memory");
    unmask_interrupts();
}

static SEPARATE void save_settings(void)
{
    wait_until_ready(); /* a call from flash does not make the other one safe */
    erase(wait_until_ready);
}

int main(void)
{
    mpu_set_region(0, 0, 22, MPU_NO_ACCESS);
    for (int i = 0; i < 10; i++) {
        save_settings();
    }
    return sent != 40;
}
