/* Two cores that each wake every millisecond and call one function, for mps2-an521 and for RISC-V's
 * virt. On RISC-V they also take turns to run one fibre. */
#include <stdint.h>

#define APART __attribute__((noipa))
#define WORD(address) (*(volatile uint32_t *)(address))
#define STACK_WORDS 256

__attribute__((aligned(16))) uint32_t stacks[3][STACK_WORDS];
static volatile uint32_t ticks[2];

static void start_timer(uint32_t core);
static void share_fibre(uint32_t core);

/* Two instructions a step, and the return. */
APART static void work(uint32_t steps)
{
#ifdef __riscv
    __asm__ volatile("1: addi %0, %0, -1\nbnez %0, 1b" : "+r"(steps));
#else
    __asm__ volatile("1: subs %0, #1\nbne 1b" : "+l"(steps) : : "cc");
#endif
}

APART void serve(uint32_t core)
{
    start_timer(core);
    for (uint32_t done = 0;; done++) {
        while (ticks[core] == done) {
            __asm__ volatile("wfi");
        }
        work(core == 0 ? 2000 : 5000);
        share_fibre(core);
    }
}

#ifdef __riscv

#define TIME_COMPARE(core) WORD(0x02004000 + 8 * (core))
#define PERIOD 10000

static uint32_t *parked[3];
static volatile uint32_t fibre_host;

void swap(uint32_t **from, uint32_t *to);
__asm__(".global _start\n.type _start, @function\n.section .text.start\n_start:\n"
        "csrr a0, mhartid\nla sp, stacks + 1024\nslli t0, a0, 10\nadd sp, sp, t0\ntail serve\n"
        ".type swap, @function\nswap:\n"
        "addi sp, sp, -16\nsw ra, 0(sp)\nsw s0, 4(sp)\nsw s1, 8(sp)\nsw s2, 12(sp)\n"
        "sw sp, 0(a0)\nmv sp, a1\n"
        "lw ra, 0(sp)\nlw s0, 4(sp)\nlw s1, 8(sp)\nlw s2, 12(sp)\naddi sp, sp, 16\nret\n.text");

APART static void hand_back(void)
{
    swap(&parked[2], parked[fibre_host]);
    work(10);
}

static void fibre(void)
{
    for (;;) {
        hand_back();
    }
}

/* As Zephyr starts each thread. */
static void z_thread_entry(void)
{
    void (*volatile entry)(void) = fibre;
    entry();
    work(1);
}

APART static void share_fibre(uint32_t core)
{
    if (ticks[core] % 2 != core) {
        return;
    }
    if (parked[2] == 0) {
        parked[2] = &stacks[2][STACK_WORDS - 4];
        *parked[2] = (uint32_t)z_thread_entry;
    }
    fibre_host = core;
    swap(&parked[core], parked[2]);
}

__attribute__((interrupt, aligned(4))) static void tick(void)
{
    uint32_t core;
    __asm__ volatile("csrr %0, mhartid" : "=r"(core));
    TIME_COMPARE(core) = (++ticks[core] + 1) * PERIOD;
}

static void start_timer(uint32_t core)
{
    TIME_COMPARE(core) = PERIOD;
    (&TIME_COMPARE(core))[1] = 0;
    __asm__ volatile("csrw mtvec, %0\ncsrs mie, %1\ncsrsi mstatus, 8" : : "r"(tick), "r"(1 << 7));
}

#else

#define CORE_NUMBER WORD(0x5001f000)
#define SECOND_VECTORS WORD(0x50021114)
#define CORES_WAIT WORD(0x50021118)

static void share_fibre(uint32_t core)
{
    (void)core;
}

static void tick(void)
{
    ticks[CORE_NUMBER]++;
}

static void start_timer(uint32_t core)
{
    (void)core;
    WORD(0xe000e014) = 20000 - 1;
    WORD(0xe000e010) = 7;
}

static void start_second(void)
{
    serve(1);
}

__attribute__((aligned(1024))) static const void *const second[] = {stacks[2],
                                                                    start_second, [15] = tick};

void _start(void)
{
    SECOND_VECTORS = (uint32_t)second;
    CORES_WAIT = 0;
    serve(0);
}

__attribute__((section(".text.start")))
const void *const vectors[] = {stacks[1], _start, [15] = tick};

#endif
