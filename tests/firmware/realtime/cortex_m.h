/* Cortex-M: masks and software interrupts. */
#ifndef RT_CORTEX_M_H
#define RT_CORTEX_M_H

#include "arm.h"

#define RT_FIRST_LINE_IRQ 20

static inline RT_INLINE uint32_t port_mask(void)
{
    uint32_t before;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(before)::"memory");
    return before;
}

static inline RT_INLINE void port_unmask(uint32_t before)
{
    __asm__ volatile("msr primask, %0" ::"r"(before) : "memory");
}

#if __ARM_ARCH_ISA_THUMB == 2
static inline RT_INLINE uint32_t port_raise(void)
{
    uint32_t before;
    __asm__ volatile("mrs %0, basepri\n msr basepri_max, %1"
                     : "=&r"(before)
                     : "r"(RT_CEILING_LEVEL << 6)
                     : "memory");
    return before;
}

static inline RT_INLINE void port_lower(uint32_t before)
{
    __asm__ volatile("msr basepri, %0" ::"r"(before) : "memory");
}
#endif

static inline RT_INLINE void port_pend(unsigned line)
{
    RT_REGISTER(0xe000e200) = 1U << (RT_FIRST_LINE_IRQ + line);
    port_barrier();
}

#endif
