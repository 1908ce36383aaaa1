/* Has an emulator's one core go on as the second, with its vectors in RAM as the Pico SDK has them.
 */
#include <bareprof.h>

#define VTOR (*(volatile uint32_t *)0xe000ed08)
#define CORE_NUMBER (*(volatile uint32_t *)0x20041000) /* the build's CORE_ADDRESS */
#define VECTORS 20

__attribute__((aligned(256))) static volatile uint32_t vectors[VECTORS];

void become_second_core(void)
{
    for (uint32_t i = 0; i < 16; i++) {
        vectors[i] = ((const uint32_t *)VTOR)[i];
    }
    CORE_NUMBER = 0;
    bareprof_start();
    bareprof_stop();
    VTOR = (uintptr_t)vectors;
    CORE_NUMBER = 1;
}
