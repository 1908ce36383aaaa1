/* The walk on RISC-V. See ../stacks.h. */
#ifndef BAREPROF_RISCV_STACKS_H
#define BAREPROF_RISCV_STACKS_H

#define BAREPROF_POINTERS_IN_USE 1u
#define BAREPROF_HAS_EXCEPTION_FRAMES false

struct bareprof_registers {
    uintptr_t ra, t0, s0, sp;
};

BAREPROF_INLINE void bareprof_load_registers(struct bareprof_walk *walk,
                                             const struct bareprof_registers *registers)
{
    walk->link_store[0] = (uint32_t)registers->ra;
    walk->link_store[1] = (uint32_t)registers->t0;
    walk->links = walk->link_store;
    walk->sp = (uint32_t)registers->sp;
    walk->pointers[0] = (uint32_t)registers->s0;
}

#define BAREPROF_PMP_READ 0x01u
#define BAREPROF_PMP_MODE 0x18u
#define BAREPROF_PMP_TOP_OF_RANGE 0x08u
#define BAREPROF_PMP_POWER_OF_TWO 0x18u
#define BAREPROF_PMP_LOCKED 0x80u /* only such an entry binds machine mode */

/* The number of a CSR is part of the instruction that reads it. */
#define BAREPROF_CSR_CASE(first, index)                                                            \
    case index:                                                                                    \
        __asm__ volatile("csrr %0, %1" : "=r"(value) : "i"((first) + (index)));                    \
        break;
#define BAREPROF_CSR_CASES(first, index)                                                           \
    BAREPROF_CSR_CASE(first, index)                                                                \
    BAREPROF_CSR_CASE(first, (index) + 1)                                                          \
    BAREPROF_CSR_CASE(first, (index) + 2) BAREPROF_CSR_CASE(first, (index) + 3)

BAREPROF_INLINE uint32_t bareprof_pmp_configuration(uint32_t entry)
{
    const uint32_t in_each = sizeof(uintptr_t);
    uintptr_t value = 0;
    switch (entry / in_each * (in_each / 4U)) {
        BAREPROF_CSR_CASES(0x3a0, 0) /* pmpcfg0 */
    default:
        break;
    }
    return (uint8_t)(value >> 8U * (entry % in_each));
}

/* In words. */
__attribute__((noinline, unused)) BAREPROF_UNTRACED static uint32_t
bareprof_pmp_address(uint32_t entry)
{
    uintptr_t value = 0;
    switch (entry) {
        BAREPROF_CSR_CASES(0x3b0, 0) /* pmpaddr0 */
        BAREPROF_CSR_CASES(0x3b0, 4)
        BAREPROF_CSR_CASES(0x3b0, 8)
        BAREPROF_CSR_CASES(0x3b0, 12)
    default:
        break;
    }
    return (uint32_t)value;
}

/* The lowest entry that holds the address decides. */
__attribute__((noinline, unused)) BAREPROF_UNTRACED static uint32_t
bareprof_ask_pmp(uint32_t entries, uint32_t address, uint32_t most)
{
    uint32_t word = address / 4U;
    for (uint32_t entry = 0; entry != entries; entry++) {
        uint32_t configuration = bareprof_pmp_configuration(entry);
        uint32_t mode = configuration & BAREPROF_PMP_MODE;
        if (mode == 0) {
            continue;
        }
        uint32_t first = bareprof_pmp_address(entry);
        uint32_t last = first;
        if (mode == BAREPROF_PMP_POWER_OF_TWO) {
            uint32_t mask = first ^ (first + 1U);
            last = first | mask;
            first &= ~mask;
        } else if (mode == BAREPROF_PMP_TOP_OF_RANGE) {
            first = entry != 0 ? bareprof_pmp_address(entry - 1U) : 0U;
            if (first >= last--) {
                continue;
            }
        }
        if (word >= first && word <= last) {
            bool forbidden =
                (configuration & (BAREPROF_PMP_LOCKED | BAREPROF_PMP_READ)) == BAREPROF_PMP_LOCKED;
            return forbidden ? 0U : bareprof_bytes_through(address, 4U * last + 3U, most);
        }
        most = bareprof_bytes_through(address, 4U * first - 1U, most);
    }
    return most;
}

BAREPROF_INLINE uint32_t bareprof_unprotected_bytes(const struct bareprof_unwind_header *table,
                                                    uint32_t address, uint32_t most)
{
    return table->pmp_entries != 0 ? bareprof_ask_pmp(table->pmp_entries, address, most) : most;
}

#endif
