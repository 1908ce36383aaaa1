/* Cortex-M: the system control space at start-up. */
#include "startup/startup.h"

#define WORDS_AT(address) ((volatile uint32_t *)(address))
#define NVIC_IPR WORDS_AT(0xe000e400u)
#define SCB_VTOR WORDS_AT(0xe000ed08u)
#define SCB_SHPR WORDS_AT(0xe000ed18u)
#define SCB_CPACR WORDS_AT(0xe000ed88u)
#define CPACR_FPU_ON (0xfu << 20)

/* One step below the sampling timer, in each byte: handlers are sampled, and an RTOS's BASEPRI
 * still lets SVC through, as it does after reset. */
#if __ARM_ARCH_ISA_THUMB == 1
#define DEFAULT_PRIORITIES 0x40404040u
#define FIRST_SHPR 1
#else
#define DEFAULT_PRIORITIES 0x20202020u
#define FIRST_SHPR 0
#endif

extern const uint32_t board_vectors[], board_vectors_end[];

void board_init_cpu(void)
{
    size_t interrupts = (size_t)(board_vectors_end - board_vectors) - 16;

    for (size_t word = 0; word * 4 < interrupts; word++) {
        NVIC_IPR[word] = DEFAULT_PRIORITIES;
    }
    for (size_t word = FIRST_SHPR; word < 3; word++) {
        SCB_SHPR[word] = DEFAULT_PRIORITIES;
    }
#if __ARM_ARCH_ISA_THUMB == 2
    *SCB_VTOR = (uint32_t)board_vectors;
#endif
#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
    *SCB_CPACR |= CPACR_FPU_ON;
#endif
    __asm__ volatile("dsb\n\tisb\n\tcpsie i" ::: "memory");
}
