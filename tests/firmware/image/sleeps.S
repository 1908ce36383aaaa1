/* The ways in which firmware sleeps and masks interrupts, for Thumb, ARM and RISC-V. A label that
 * starts with "woke" is where an interrupt lands after a masked sleep, and one that starts with
 * "unmasked" is where it lands after a critical section. */
#include "macros.h"

#ifdef __riscv
#define MASK csrci mstatus, 8
#define UNMASK csrsi mstatus, 8
#define SAVE_AND_MASK csrrci a1, mstatus, 8
#define RESTORE csrs mstatus, a1
#define SET_PRIORITY csrw mie, a1
#define WORK addi a0, a0, 1
#define CALL jal
#define JUMP j
#define JUMP_IF_ZERO beqz a0,
#define RETURN ret
#else
    .syntax unified
#define MASK cpsid i
#define UNMASK cpsie i
#define SAVE_AND_MASK cpsid i
#define WORK adds r0, #1
#define CALL bl
#define JUMP b
#define JUMP_IF_ZERO beq
#define RETURN bx lr
#ifdef __thumb__
#define RESTORE msr primask, r1
#define SET_PRIORITY msr basepri, r1
#else
#define RESTORE msr cpsr_c, r1
#endif
#endif

    .macro work count
    .rept \count
    WORK
    .endr
    .endm

    .text

    function start
    CALL with_hooks
    CALL across_calls
    CALL tickless
    CALL by_routine
    CALL by_tail_call
after_by_tail_call:
    work 4
    CALL by_own_routine
    CALL unmasks_and_returns
woke_in_caller:
    work 4
    CALL plain
    CALL critical_section
    CALL short_section
unmasked_in_caller:
    work 4
1:  JUMP 1b
    end start

    function hook
in_hook:
    work 2
    RETURN
    end hook

    function hook_with_section
    SAVE_AND_MASK
    work 2
    RESTORE
unmasked_in_hook:
    work 4
    RETURN
    end hook_with_section

/* The sleep lies aside, and the hooks hold critical sections of their own. */
    function with_hooks
    MASK
    JUMP_IF_ZERO 2f
1:  UNMASK
woke_after_hooks:
    WORK
woke_one_later:
    WORK
woke_two_later:
    WORK
awake_three_later:
    work 2
    RETURN
2:  CALL hook
    wfi
    CALL hook_with_section
    SAVE_AND_MASK
    WORK
    RESTORE
    work 20
    JUMP 1b
    MASK
    UNMASK
unmasked_beyond_jump:
    work 4
    RETURN
    end with_hooks

    function enter_sleep_mode
    WORK
    wfi
    WORK
    RETURN
    end enter_sleep_mode

    function power_manager
    CALL hook
    JUMP enter_sleep_mode
    end power_manager

    function across_calls
    MASK
    CALL power_manager
    CALL hook
    UNMASK
woke_across_calls:
    work 4
    RETURN
    end across_calls

/* FreeRTOS lets the waking interrupt in, and then masks again to correct its tick. */
    function tickless
    MASK
    wfi
    CALL hook
    UNMASK
woke_tickless:
    MASK
    work 8
    UNMASK
unmasked_tickless:
    work 4
    RETURN
    end tickless

    function enter_critical
    MASK
    RETURN
    end enter_critical

    function restore_mask
    RESTORE
in_shared_routine:
    work 4
    RETURN
    end restore_mask

    function exit_critical
    JUMP_IF_ZERO 1f
    CALL restore_mask
after_restore_mask:
1:  RETURN
    end exit_critical

    function by_routine
    CALL enter_critical
    wfi
    CALL exit_critical
after_sleepers_exit:
    RETURN
    end by_routine

    function by_tail_call
    CALL enter_critical
    wfi
    JUMP restore_mask
    end by_tail_call

    function resume
    WORK
    UNMASK
woke_in_own_routine:
    work 4
    RETURN
    end resume

    function by_own_routine
    MASK
    wfi
    CALL resume
    RETURN
    end by_own_routine

    function unmasks_and_returns
    MASK
    wfi
    UNMASK
    RETURN
    end unmasks_and_returns

    function into_a_loop
    MASK
    wfi
    UNMASK
in_loop:
    WORK
    JUMP_IF_ZERO in_loop
    RETURN
    end into_a_loop

    function plain
    wfi
after_plain_sleep:
    WORK
    MASK
    work 8
    UNMASK
unmasked_after_plain_sleep:
    work 4
    RETURN
    end plain

    function polls
before_poll:
    WORK
in_poll:
    WORK
    JUMP_IF_ZERO after_poll
    wfi
    WORK
at_end_of_poll:
    JUMP in_poll
after_poll:
    RETURN
    end polls

    function critical_section
    CALL enter_critical
    work 8
    CALL exit_critical
after_sections_exit:
    RETURN
    end critical_section

    function short_section
    MASK
    UNMASK
    RETURN
    end short_section

#ifdef SET_PRIORITY
/* The priority mask is lifted for the sleep, under the global one. */
    function both_masks
    MASK
    SET_PRIORITY
    wfi
    SET_PRIORITY
    work 4
    UNMASK
woke_with_both_masks:
    work 4
    RETURN
    end both_masks

    function by_priority
    SET_PRIORITY
    wfi
    CALL hook
    SET_PRIORITY
after_priority_sleep:
    work 4
    RETURN
    end by_priority
#endif

/* ThreadX has no idle task: its scheduler spins. */
    function scheduler
    WORK
__tx_ts_wait:
    MASK
in_scheduler_wait:
    JUMP_IF_ZERO thread_ready
    UNMASK
after_scheduler_wait:
    JUMP __tx_ts_wait
thread_ready:
    work 4
    RETURN
    end scheduler

    function stops_masked
    MASK
    CALL bareprof_stop
unmasked_never:
    work 4
    RETURN
    end stops_masked

    function bareprof_stop
    SAVE_AND_MASK
    RESTORE
    RETURN
    end bareprof_stop

    function bareprof_hook
    SAVE_AND_MASK
    WORK
    RESTORE
in_profiler:
    RETURN
    end bareprof_hook
