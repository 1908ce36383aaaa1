/* The walk on Cortex-A. See ../stacks.h. */
#ifndef BAREPROF_CORTEX_A_STACKS_H
#define BAREPROF_CORTEX_A_STACKS_H

#define BAREPROF_POINTERS_IN_USE 2u
#define BAREPROF_HAS_EXCEPTION_FRAMES false

struct bareprof_registers {
    uint32_t r7, r11, sp;                    /* sp and lr are those of the interrupted mode */
    uint32_t links[BAREPROF_LINK_REGISTERS]; /* r0-r3, r12 and lr */
};

BAREPROF_INLINE void bareprof_load_registers(struct bareprof_walk *walk,
                                             const struct bareprof_registers *registers)
{
    walk->links = registers->links;
    walk->sp = registers->sp;
    walk->pointers[0] = registers->r7;
    walk->pointers[1] = registers->r11;
}

/* Has the MMU translate the address for a privileged read, which cannot fault. */
BAREPROF_INLINE uint32_t bareprof_unprotected_bytes(const struct bareprof_unwind_header *table,
                                                    uint32_t address, uint32_t most)
{
    (void)table;
    uint32_t control;
    __asm__ volatile("mrc p15, 0, %0, c1, c0, 0" : "=r"(control)); /* SCTLR */
    if (!(control & 1U)) {
        return most;
    }
    uint32_t firmwares_result;
    uint32_t result;
    __asm__ volatile("mrc p15, 0, %0, c7, c4, 0\n" /* PAR */
                     "mcr p15, 0, %2, c7, c8, 0\n" /* ATS1CPR */
                     "isb\n"
                     "mrc p15, 0, %1, c7, c4, 0\n"
                     "mcr p15, 0, %0, c7, c4, 0"
                     : "=&r"(firmwares_result), "=&r"(result)
                     : "r"(address));
    return result & 1U ? 0U : bareprof_bytes_through(address, address | 0xfffU, most);
}

#endif
