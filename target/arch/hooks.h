/* What the hooks of timing and the timeline need of a CPU family. Each family gives:
 *
 *   BAREPROF_HAS_CYCLES            1 if the core may have a cycle counter
 *   bareprof_cycles_start()        enables it; may be repeated
 *   bareprof_cycles()              reads it
 *   bareprof_privileged(masked)    right after bareprof_mask: whether that took effect
 *   bareprof_thread_unprivileged() in the sampler: whether thread code has no privileges now
 *   bareprof_take_pending()        after an unmask: lets a waiting interrupt in
 *   bareprof_stack_choice()        which of the core's stack pointers the caller uses
 *   bareprof_thread_sp(choice)     in the sampler: that pointer, or an address a little below it
 *   bareprof_sampler_context()     in the sampler: the number of its own handler
 *   BAREPROF_ENTRY_SP              the stack pointer of whoever called the running function
 *   BAREPROF_JMP_BUF_SP            the word of newlib's and picolibc's jmp_buf that holds it
 *
 * and four costs that no calibration can see, in instructions as GCC compiles them at -O2:
 *
 *   BAREPROF_DISPATCH_INSTRUCTIONS the way to a handler and back, on the bundled boards
 *   BAREPROF_SAMPLER_INSTRUCTIONS  the sampler's way in and out, beyond a handler's hooks
 *   BAREPROF_KEEP_INSTRUCTIONS     keeping an argument and a result across a function's hooks
 *   BAREPROF_STEP_INSTRUCTIONS     a look at one more slot, or a recursive call's extra sum */
#ifndef BAREPROF_ARCH_HOOKS_H
#define BAREPROF_ARCH_HOOKS_H

#include "interrupts.h"

#if defined(BAREPROF_CORTEX_M)
#include "cortex_m/hooks.h"
#elif defined(__arm__)
#include "cortex_a/hooks.h"
#elif defined(__riscv)
#include "riscv/hooks.h"
#endif

/* Where a register numbers the cores, firmware for one may run on any. The first to start is the
 * one that is profiled. */
#if BAREPROF_CORES == 1 && defined(BAREPROF_CORE_IS_IN_REGISTER)
extern uint32_t bareprof_profiled_core;
#define bareprof_core_is_profiled()                                                                \
    (bareprof_core_number() == bareprof_profiled_core || bareprof_control.address == 0)
#else
#define bareprof_core_is_profiled() (bareprof_core_number() < BAREPROF_CORES)
#endif

/* Right after bareprof_mask: whether a hook may touch the runtime's state. */
#define bareprof_may_hook(masked) (bareprof_privileged(masked) && bareprof_core_is_profiled())

/* Between two masked steps. `masked` is what the first bareprof_mask returned. */
#define bareprof_let_in(masked) (bareprof_unmask(masked), bareprof_take_pending(), bareprof_mask())

#ifdef BAREPROF_CORTEX_M
#define bareprof_sampler_context() bareprof_running_handler()
#elif defined(BAREPROF_TIMER_IRQ)
#define bareprof_sampler_context() ((uint32_t)(BAREPROF_TIMER_IRQ) + 1)
#else
#define bareprof_sampler_context() 8u /* RISC-V's machine timer */
#endif

#endif
