/* RISC-V on QEMU's virt: masks and software interrupts. */
#ifndef RT_RISCV_H
#define RT_RISCV_H

#define RT_REGISTER(address) (*(volatile uint32_t *)(address))
#define CLINT_MSIP RT_REGISTER(0x02000000)
#define MSTATUS_MIE 8

/* The lines are the three interrupts that machine mode can raise by itself. */
#define CAUSE_OF_LINE(line) ((line) == 0 ? 3U : (line) == 1 ? 1U : 9U)

/* For each level, the bits of `mie` that belong to it and to those below it. */
extern uint32_t port_held_off[4];

/* Takes 16 instructions a turn, whatever the compiler's flags. */
static inline RT_INLINE uint32_t rt_spin(uint32_t value, uint32_t turns)
{
    uint32_t other = turns;
    __asm__ volatile("1:\n .rept 7\n add %0, %0, %1\n xor %1, %1, %0\n .endr\n"
                     "addi %2, %2, -1\n bnez %2, 1b"
                     : "+&r"(value), "+&r"(other), "+&r"(turns));
    return value;
}

static inline RT_INLINE void port_barrier(void)
{
    __asm__ volatile("fence" ::: "memory");
}

static inline RT_INLINE void port_disable(void)
{
    __asm__ volatile("csrci mstatus, %0" ::"i"(MSTATUS_MIE) : "memory");
}

static inline RT_INLINE void port_enable(void)
{
    __asm__ volatile("csrsi mstatus, %0" ::"i"(MSTATUS_MIE) : "memory");
}

static inline RT_INLINE uint32_t port_mask(void)
{
    uint32_t before;
    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(before) : "i"(MSTATUS_MIE) : "memory");
    return before & MSTATUS_MIE;
}

static inline RT_INLINE void port_unmask(uint32_t before)
{
    __asm__ volatile("csrs mstatus, %0" ::"r"(before) : "memory");
}

/* Returns the interrupts that it disabled. */
static inline RT_INLINE uint32_t port_hold_off(unsigned level)
{
    uint32_t before;
    __asm__ volatile("csrrc %0, mie, %1" : "=r"(before) : "r"(port_held_off[level]) : "memory");
    return before & port_held_off[level];
}

static inline RT_INLINE uint32_t port_raise(void)
{
    return port_hold_off(RT_CEILING_LEVEL);
}

static inline RT_INLINE void port_lower(uint32_t disabled)
{
    __asm__ volatile("csrs mie, %0" ::"r"(disabled) : "memory");
}

static inline RT_INLINE void port_pend(unsigned line)
{
    if (line == 0) {
        CLINT_MSIP = 1;
    } else {
        __asm__ volatile("csrs mip, %0" ::"r"(1U << CAUSE_OF_LINE(line)) : "memory");
    }
}

#endif
