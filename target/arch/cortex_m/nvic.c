#include "nvic.h"

#include "../../rivals.h"
#include "../interrupts.h"
#include "../sampling.h"

#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_OFF)

#include "interruption.h"

#define NVIC_TYPE (*(volatile uint32_t *)0xe000e004)
#define SYSTICK_RELOAD (*(volatile uint32_t *)0xe000e014)
#define NVIC_SET_ENABLE ((volatile uint32_t *)0xe000e100)
#define NVIC_SET_PENDING ((volatile uint32_t *)0xe000e200)
#define NVIC_CLEAR_PENDING ((volatile uint32_t *)0xe000e280)
#define SCB_ICSR (*(volatile uint32_t *)0xe000ed04)
#define SCB_AIRCR (*(volatile uint32_t *)0xe000ed0c)
#define IRQ_PRIORITIES 0xe000e400u
#define SYSTEM_PRIORITIES 0xe000ed14u /* as if they began with exception 0 */

#define ICSR_CLEAR_SYSTICK (1u << 25)
#define SVCALL 11u
#define PENDSV 14u
#define FIRST_IRQ 16u
#define LOWEST_PRIORITY 0xffu

/* The small cores reach priorities by the word only. */
#define MAINLINE (__ARM_ARCH_ISA_THUMB >= 2)

static uint32_t BAREPROF_PER_CORE(bareprof_timer_exception);
static uint32_t BAREPROF_PER_CORE(bareprof_timer_priority); /* when it has not stepped aside */

BAREPROF_INLINE uintptr_t bareprof_priority_address(uint32_t exception)
{
    return exception < FIRST_IRQ ? SYSTEM_PRIORITIES + exception
                                 : IRQ_PRIORITIES + exception - FIRST_IRQ;
}

BAREPROF_INLINE uint32_t bareprof_priority(uint32_t exception)
{
    uintptr_t address = bareprof_priority_address(exception);
    return MAINLINE ? *(volatile uint8_t *)address
                    : *(volatile uint32_t *)(address & ~3u) >> address % 4 * 8 & 0xffu;
}

BAREPROF_INLINE void bareprof_set_priority(uint32_t exception, uint32_t priority)
{
    uintptr_t address = bareprof_priority_address(exception);
    if (MAINLINE) {
        *(volatile uint8_t *)address = (uint8_t)priority;
    } else {
        volatile uint32_t *word = (volatile uint32_t *)(address & ~3u);
        *word = (*word & ~(0xffu << address % 4 * 8)) | priority << address % 4 * 8;
    }
}

BAREPROF_COLD void bareprof_claim_exception(uint32_t exception)
{
    uint32_t priority = 0;
    if (BAREPROF_TIMER_PRIORITY != 0) {
        /* A chip keeps only the high bits, so the lowest priority shows the size of a level. */
        bareprof_set_priority(exception, LOWEST_PRIORITY);
        uint32_t lowest = bareprof_priority(exception);
        priority = BAREPROF_TIMER_PRIORITY * (lowest & (0 - lowest));
        priority = priority < lowest ? priority : lowest;
    }
    bareprof_set_priority(exception, priority);
    bareprof_timer_exception = exception;
    bareprof_timer_priority = priority;
}

BAREPROF_COLD void bareprof_irq_enable(unsigned irq)
{
    bareprof_claim_exception(FIRST_IRQ + irq);
    NVIC_SET_ENABLE[irq / 32] = 1u << irq % 32;
}

void bareprof_forget_timer_interrupt(void)
{
    uint32_t irq = bareprof_timer_exception - FIRST_IRQ;
    if (bareprof_timer_exception == BAREPROF_SYSTICK_EXCEPTION) {
        SCB_ICSR = ICSR_CLEAR_SYSTICK;
    } else if (bareprof_timer_exception >= FIRST_IRQ) { /* a user's driver may not have told */
        NVIC_CLEAR_PENDING[irq / 32] = 1u << irq % 32;
    }
}

/* The lowest priority at which nothing that switches tasks can preempt the timer's handler. Tasks
 * run on the process stack. A kernel switches them in PendSV, and lowers it for that. One that has
 * not lowered it may switch in SysTick. */
BAREPROF_INLINE uint32_t bareprof_switch_priority(void)
{
    uintptr_t process_stack;
    __asm__ volatile("mrs %0, psp" : "=r"(process_stack));
    if ((uintptr_t)bareprof_interruption.frame != process_stack) {
        return LOWEST_PRIORITY;
    }
    uint32_t pendsv = bareprof_priority(PENDSV);
    return pendsv != 0 ? pendsv : bareprof_priority(BAREPROF_SYSTICK_EXCEPTION);
}

/* Any exception ends an exclusive access, which is how bareprof_step_back knows of one. The
 * firmware's own, if it had begun one, has been ended by ours. */
static uint32_t BAREPROF_PER_CORE(bareprof_witness);

uint32_t bareprof_step_aside(void)
{
    uint32_t exception = bareprof_timer_exception = bareprof_running_handler();
    uint32_t own = bareprof_timer_priority = bareprof_priority(exception);
#if BAREPROF_CAN_STEP_ASIDE
    uint32_t aside = bareprof_switch_priority();
    uint32_t unused;
    __asm__ volatile("ldrex %0, %1" : "=r"(unused) : "Q"(bareprof_witness) : "memory");
    if (aside > own) {
        bareprof_set_priority(exception, aside);
    }
#endif
    return own;
}

bool bareprof_step_back(uint32_t priority)
{
    uint32_t preempted = 0;
#if BAREPROF_CAN_STEP_ASIDE
    bareprof_set_priority(bareprof_timer_exception, priority);
    __asm__ volatile("dsb\n isb\n strex %0, %2, %1"
                     : "=&r"(preempted), "=Q"(bareprof_witness)
                     : "r"(0)
                     : "memory");
#else
    (void)priority;
    (void)bareprof_witness;
#endif
    return preempted != 0;
}

/* `highest` is the highest value, and so the lowest priority, that the timer cannot preempt. */
BAREPROF_UNTRACED static void bareprof_weigh_rival(uint32_t exception, uint32_t highest)
{
    if (exception != bareprof_timer_exception && bareprof_priority(exception) <= highest) {
        bareprof_add_rival(exception);
    }
}

BAREPROF_COLD void bareprof_note_rivals(void)
{
    uint32_t subpriorities = MAINLINE ? (2u << (SCB_AIRCR >> 8 & 7)) - 1 : 0;
    uint32_t highest = bareprof_timer_priority | subpriorities;
    bareprof_weigh_rival(SVCALL, highest);
    bareprof_weigh_rival(PENDSV, highest);
    /* A read of SysTick's control register would clear a flag that the firmware may wait for. */
    if (SYSTICK_RELOAD != 0) {
        bareprof_weigh_rival(BAREPROF_SYSTICK_EXCEPTION, highest);
    }
    uint32_t words = MAINLINE ? NVIC_TYPE % 16 + 1 : BAREPROF_RIVAL_WORDS - 1;
    for (uint32_t word = 0; word < words; word++) {
        uint32_t enabled = NVIC_SET_ENABLE[word];
        for (uint32_t irq = 32 * word; enabled != 0; irq++, enabled >>= 1) {
            if ((enabled & 1) != 0) {
                bareprof_weigh_rival(FIRST_IRQ + irq, highest);
            }
        }
    }
}

#ifdef BAREPROF_HOOKED
int32_t bareprof_timer_peek(void)
{
    /* The driver clears the timer's flag, perhaps before the NVIC has seen it. SysTick has none. */
    int32_t past = bareprof_timer_advance(0);
    uint32_t exception = bareprof_timer_exception;
    if (BAREPROF_SELDOM(past >= 0) && exception >= FIRST_IRQ &&
        exception != bareprof_running_handler()) {
        NVIC_SET_PENDING[(exception - FIRST_IRQ) / 32] = 1u << (exception - FIRST_IRQ) % 32;
    }
    return past;
}
#endif

#endif
