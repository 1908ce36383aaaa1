/* Start-up code in a vendor's manner: weak handlers by name, and SystemCoreClock. The build gives
 * the name and number of one timer's vector, as the chip's manual has them. */
#include <bareprof.h>
#include <bareprof_format.h>

#ifndef VECTOR
#define VECTOR TIM5_IRQHandler
#define VECTOR_IRQ 50
#endif

#ifndef RESET_VECTOR
#define RESET_VECTOR Reset_Handler
#endif

extern uint32_t data_load[], data_start[], data_end[], bss_start[], bss_end[];
extern void (*const constructors[])(void), (*const constructors_end[])(void);
extern void stack_top(void);
void RESET_VECTOR(void);
int main(void);
void become_second_core(void);

uint32_t SystemCoreClock = BOARD_CPU_HZ;

/* A host that has no breakpoints joins some time after the start, and begins a fresh profile. The
 * test patches this for such a host. */
const volatile uint32_t host_is_awaited = 0;

__attribute__((noreturn)) void sleep_for_ever(void)
{
    for (;;) {
        __asm__ volatile("wfi");
    }
}

static void Default_Handler(void)
{
    for (;;) {
    }
}

void HardFault_Handler(void) __attribute__((weak, alias("Default_Handler")));
void SysTick_Handler(void) __attribute__((weak, alias("Default_Handler")));
void VECTOR(void) __attribute__((weak, alias("Default_Handler")));
__attribute__((weak)) void before_profiling(void)
{
}

__attribute__((weak)) void after_main(int status)
{
    (void)status;
    bareprof_stop();
    sleep_for_ever();
}

static void wait_for_host(void)
{
#ifdef BAREPROF_CORES
    extern volatile struct bareprof_control bareprof_control_by_core[];
    volatile struct bareprof_control *control = &bareprof_control_by_core[1];
#else
    extern volatile struct bareprof_control bareprof_control;
    volatile struct bareprof_control *control = &bareprof_control;
#endif
    while (host_is_awaited && control->mode != BAREPROF_TO_RING) {
    }
}

void Reset_Handler(void)
{
    const uint32_t *from = data_load;
    for (volatile uint32_t *word = data_start; word < data_end; word++) {
        *word = *from++;
    }
    for (volatile uint32_t *word = bss_start; word < bss_end; word++) {
        *word = 0;
    }
    before_profiling();
#ifdef BAREPROF_CORES
    become_second_core();
#endif
    bareprof_start();
    wait_for_host();
    for (void (*const *constructor)(void) = constructors; constructor < constructors_end;
         constructor++) {
        (*constructor)();
    }
    after_main(main());
}

/* Renode takes a usage fault that is not enabled by its own vector. */
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    stack_top,
    RESET_VECTOR,
    Default_Handler,
    HardFault_Handler,
    [6] = HardFault_Handler,
    [15] = SysTick_Handler,
    [16 + VECTOR_IRQ] = VECTOR,
};
