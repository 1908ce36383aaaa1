/* What Cortex-M and Cortex-A have in common. */
#ifndef RT_ARM_H
#define RT_ARM_H

#define RT_REGISTER(address) (*(volatile uint32_t *)(address))

/* Takes 16 instructions a turn, whatever the compiler's flags. */
static inline RT_INLINE uint32_t rt_spin(uint32_t value, uint32_t turns)
{
    uint32_t other = turns;
    __asm__ volatile(".syntax unified\n"
                     "1:\n .rept 7\n adds %0, %0, %1\n eors %1, %1, %0\n .endr\n"
                     "subs %2, #1\n bne 1b"
                     : "+l"(value), "+l"(other), "+l"(turns)
                     :
                     : "cc");
    return value;
}

static inline RT_INLINE void port_barrier(void)
{
    __asm__ volatile("dsb\n isb" ::: "memory");
}

static inline RT_INLINE void port_disable(void)
{
    __asm__ volatile("cpsid i" ::: "memory");
}

static inline RT_INLINE void port_enable(void)
{
    __asm__ volatile("cpsie i" ::: "memory");
}

#endif
