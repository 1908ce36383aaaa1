/* Cortex-A: masks and software interrupts. */
#ifndef RT_CORTEX_A_H
#define RT_CORTEX_A_H

#include "arm.h"

#ifdef RT_XILINX_ZYNQ_A9
#define GICD(offset) RT_REGISTER(0xf8f01000 + (offset))
#define GICC(offset) RT_REGISTER(0xf8f00100 + (offset))
#else
#define GICD(offset) RT_REGISTER(0x08000000 + (offset))
#define GICC(offset) RT_REGISTER(0x08010000 + (offset))
#endif
#define GICC_PMR GICC(0x004)
#define GICD_SGIR GICD(0xf00)
#define SGI_TO_SELF (2U << 24)

static inline RT_INLINE uint32_t port_mask(void)
{
    uint32_t before;
    __asm__ volatile("mrs %0, cpsr\n cpsid i" : "=r"(before)::"memory");
    return before;
}

static inline RT_INLINE void port_unmask(uint32_t before)
{
    __asm__ volatile("msr cpsr_c, %0" ::"r"(before) : "memory");
}

static inline RT_INLINE uint32_t port_raise(void)
{
    uint32_t before = GICC_PMR;
    GICC_PMR = RT_CEILING_LEVEL << 6;
    port_barrier();
    return before;
}

static inline RT_INLINE void port_lower(uint32_t before)
{
    GICC_PMR = before;
}

static inline RT_INLINE void port_pend(unsigned line)
{
    GICD_SGIR = SGI_TO_SELF | line;
    port_barrier();
}

#endif
