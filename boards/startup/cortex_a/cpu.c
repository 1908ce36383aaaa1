/* Cortex-A: a flat memory map with the caches on, and the GIC. */
#include "startup/startup.h"

#define GICD(offset) ((volatile uint32_t *)(BOARD_GIC_DISTRIBUTOR + (offset)))
#define GICD_CTLR GICD(0x000)
#define GICD_IPRIORITYR GICD(0x400)
#define GICD_ITARGETSR GICD(0x800)
#define GICC_CTLR ((volatile uint32_t *)BOARD_GIC_CPU)
#define GICC_PMR ((volatile uint32_t *)(BOARD_GIC_CPU + 4))
#define DEFAULT_PRIORITIES 0x80808080u /* below the sampling timer's, so handlers are sampled */
#define TO_FIRST_CORE 0x01010101u

#define SECTION_SHIFT 20
#define SECTION_MEMORY 0x1c0eu /* read and write, write-back cached */
#define SECTION_DEVICE 0x0c16u /* read and write, never executed */

#define SCTLR_MMU (1u << 0)
#define SCTLR_ALIGNMENT_CHECK (1u << 1)
#define SCTLR_DATA_CACHE (1u << 2)
#define SCTLR_BRANCH_PREDICTION (1u << 11)
#define SCTLR_CODE_CACHE (1u << 12)
#define SCTLR_HIGH_VECTORS (1u << 13)
#define ACTLR_SMP (1u << 6) /* without it some cores cache no data */

#define CP15_READ(name, value) __asm__ volatile("mrc p15, " name : "=r"(value))
#define CP15_WRITE(name, value) __asm__ volatile("mcr p15, " name "\n\tisb" ::"r"(value) : "memory")
#define SCTLR "0, %0, c1, c0, 0"
#define ACTLR "0, %0, c1, c0, 1"
#define TTBR0 "0, %0, c2, c0, 0"
#define DACR "0, %0, c3, c0, 0"
#define TLBIALL "0, %0, c8, c7, 0"
#define ICIALLU "0, %0, c7, c5, 0"
#define DCISW "0, %0, c7, c6, 2"
#define CCSIDR "1, %0, c0, c0, 0"
#define CSSELR "2, %0, c0, c0, 0"

extern char board_flash_start[], board_flash_end[], board_ram_start[], board_ram_end[];

/* What is left out faults: null pointers, and a stack that overflows. */
static uint32_t sections[4096] __attribute__((aligned(16384)));

static void board_map(uintptr_t first, uintptr_t last, uint32_t attributes)
{
    for (uint32_t section = first >> SECTION_SHIFT; section <= last >> SECTION_SHIFT; section++) {
        sections[section] = section << SECTION_SHIFT | attributes;
    }
}

/* A Cortex-A9 leaves reset with junk in its first-level cache. */
static void board_invalidate_data_cache(void)
{
    uint32_t shape;

    CP15_WRITE(CSSELR, 0);
    CP15_READ(CCSIDR, shape);
    uint32_t line_shift = (shape & 7) + 4;
    uint32_t last_way = shape >> 3 & 0x3ff;
    uint32_t last_set = shape >> 13 & 0x7fff;
    for (uint32_t way = 0; way <= last_way; way++) {
        for (uint32_t set = 0; set <= last_set; set++) {
            CP15_WRITE(DCISW, way << __builtin_clz(last_way | 1) | set << line_shift);
        }
    }
}

static void board_enable_mmu(void)
{
    uint32_t control;

    board_map((uintptr_t)board_flash_start, (uintptr_t)board_flash_end - 1, SECTION_MEMORY);
    board_map((uintptr_t)board_ram_start, (uintptr_t)board_ram_end - 1, SECTION_MEMORY);
    board_map(BOARD_DEVICES_START, BOARD_DEVICES_LAST, SECTION_DEVICE);
    board_invalidate_data_cache();
    __asm__ volatile("dsb" ::: "memory");
    CP15_WRITE(ICIALLU, 0);
    CP15_WRITE(TLBIALL, 0);
    CP15_WRITE(TTBR0, sections);
    CP15_WRITE(DACR, 1);
    CP15_READ(ACTLR, control);
    CP15_WRITE(ACTLR, control | ACTLR_SMP);
    CP15_READ(SCTLR, control);
    control &= ~(SCTLR_ALIGNMENT_CHECK | SCTLR_HIGH_VECTORS);
    CP15_WRITE(SCTLR,
               control | SCTLR_MMU | SCTLR_DATA_CACHE | SCTLR_BRANCH_PREDICTION | SCTLR_CODE_CACHE);
}

void board_init_cpu(void)
{
    board_enable_mmu();
    for (size_t word = 0; word < BOARD_INTERRUPTS / 4; word++) {
        GICD_IPRIORITYR[word] = DEFAULT_PRIORITIES;
        GICD_ITARGETSR[word] = TO_FIRST_CORE;
    }
    *GICC_PMR = 0xff;
    *GICC_CTLR = 1;
    *GICD_CTLR = 1;
    __asm__ volatile("cpsie i" ::: "memory");
}
