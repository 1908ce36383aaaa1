/* The walk on Cortex-M. See ../stacks.h. */
#ifndef BAREPROF_CORTEX_M_STACKS_H
#define BAREPROF_CORTEX_M_STACKS_H

#define BAREPROF_POINTERS_IN_USE 1u
#define BAREPROF_HAS_EXCEPTION_FRAMES true

struct bareprof_registers {
    uint32_t handler_sp; /* at entry to the handler */
    uint32_t r4_to_r11[8];
    uint32_t exc_return;
};

BAREPROF_INLINE void bareprof_load_registers(struct bareprof_walk *walk,
                                             const struct bareprof_registers *registers)
{
    const uint32_t on_process_stack = 4U;
    uint32_t process_sp;
    __asm__ volatile("mrs %0, psp" : "=r"(process_sp));
    walk->process_sp = process_sp;
    walk->link = registers->exc_return;
    walk->sp = registers->exc_return & on_process_stack ? process_sp : registers->handler_sp;
    walk->pointers[0] = registers->r4_to_r11[7 - 4];
}

struct bareprof_mpu {
    uint32_t type;
    uint32_t control;
    uint32_t number; /* of the region that the last two show */
    uint32_t base;
    uint32_t extent; /* RASR, or ARMv8-M's RLAR */
};
#define BAREPROF_MPU ((volatile struct bareprof_mpu *)0xe000ed90u)
#define BAREPROF_MPU_ENABLED 1u /* in `control`, and in `extent` */
#define BAREPROF_MPU_DEFAULT_MAP 4u

enum bareprof_access {
    BAREPROF_IN_NO_REGION,
    BAREPROF_ALLOWED,
    BAREPROF_FORBIDDEN,
};

/* bareprof_apply_region gives the access to `address` once this region is counted with the lower
 * ones, and cuts `*most` short at the region's next edge. */
#if __ARM_ARCH >= 8

/* Privileged code may read any region, but not where two overlap. */
BAREPROF_INLINE enum bareprof_access bareprof_apply_region(enum bareprof_access access,
                                                           uint32_t extent, uint32_t address,
                                                           uint32_t *most)
{
    uint32_t first = BAREPROF_MPU->base & ~31U;
    uint32_t last = extent | 31U;
    bool inside = address >= first && address <= last;
    *most = bareprof_bytes_through(address, inside ? last : first - 1U, *most);
    if (!inside) {
        return access;
    }
    return access == BAREPROF_IN_NO_REGION ? BAREPROF_ALLOWED : BAREPROF_FORBIDDEN;
}

#else

/* The highest region decides. Each eighth of it can be turned off. */
BAREPROF_INLINE enum bareprof_access bareprof_apply_region(enum bareprof_access access,
                                                           uint32_t extent, uint32_t address,
                                                           uint32_t *most)
{
    uint32_t size_bits = (extent >> 1 & 31U) + 1U;
    uint32_t mask = UINT32_MAX >> (32U - size_bits);
    uint32_t first = BAREPROF_MPU->base & ~mask;
    if (address - first > mask) {
        *most = bareprof_bytes_through(address, first - 1U, *most);
        return access;
    }
    uint32_t eighths_off = size_bits >= 8U ? extent >> 8 & 0xffU : 0U;
    *most = bareprof_bytes_through(address, address | (eighths_off != 0 ? mask >> 3 : mask), *most);
    if (eighths_off != 0 && eighths_off >> ((address - first) >> (size_bits - 3U)) & 1U) {
        return access;
    }
    uint32_t permission = extent >> 24 & 7U;
    return permission != 0 ? BAREPROF_ALLOWED : BAREPROF_FORBIDDEN;
}

#endif

/* Kernels change the regions at every task switch, so nothing is remembered. */
__attribute__((noinline, unused)) BAREPROF_UNTRACED static uint32_t
bareprof_ask_mpu(uint32_t address, uint32_t most)
{
    volatile struct bareprof_mpu *mpu = BAREPROF_MPU;
    uint32_t regions = mpu->type >> 8 & 0xffU;
    if (regions == 0) {
        return most;
    }
    uint32_t selected = mpu->number;
    enum bareprof_access access = BAREPROF_IN_NO_REGION;
    for (uint32_t region = 0; region != regions; region++) {
        mpu->number = region;
        uint32_t extent = mpu->extent;
        if (extent & BAREPROF_MPU_ENABLED) {
            access = bareprof_apply_region(access, extent, address, &most);
        }
    }
    mpu->number = selected;
    bool by_default = access == BAREPROF_IN_NO_REGION && mpu->control & BAREPROF_MPU_DEFAULT_MAP;
    return access == BAREPROF_ALLOWED || by_default ? most : 0U;
}

BAREPROF_INLINE uint32_t bareprof_unprotected_bytes(const struct bareprof_unwind_header *table,
                                                    uint32_t address, uint32_t most)
{
    (void)table;
    return BAREPROF_MPU->control & BAREPROF_MPU_ENABLED ? bareprof_ask_mpu(address, most) : most;
}

#endif
