/* What a kernel does that is no danger to the hook: whole atomic operations, and a write of a
 * constant to CONTROL. */
#include "../accuracy/scenario.h"

static uint32_t word;
static uint8_t byte;

static SEPARATE void update(uint32_t expected)
{
    __atomic_compare_exchange_n(&word, &expected, expected + 1, false, __ATOMIC_SEQ_CST,
                                __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&byte, 1, __ATOMIC_RELAXED);
}

int main(void)
{
    __asm__ volatile("mov r0, #0\n msr control, r0\n movs r1, #0\n msr control, r1" ::
                         : "r0", "r1", "cc");
    for (uint32_t i = 0; i < 100; i++) {
        update(i);
    }
    return word != 100;
}
