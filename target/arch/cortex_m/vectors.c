/* Puts the hooks around each interrupt handler. A vector table in flash is replaced by one in RAM.
 * One in RAM is the firmware's to change, so only the entries of enabled interrupts are taken over.
 *
 * The exceptions before SysTick are left alone: faults and a kernel's switch need their frames. */
#include "../../cores.h"
#include "../../hooks/handlers.h"

#ifdef BAREPROF_HOOKED_VECTORS

#define VECTOR_TABLE (*(bareprof_handler_fn * *volatile *)0xe000ed08)
#define INTERRUPT_LINES (32 * (*(volatile uint32_t *)0xe000e004 % 16 + 1))
#define ENABLED_INTERRUPTS ((volatile uint32_t *)0xe000e100)

#define SYSTICK 15u
#define FIRST_IRQ 16u

/* The most that a core of the architecture has, up to a power of two for the table's alignment. */
#if __ARM_ARCH == 6
#define VECTORS 64u
#define LINES 32u
#elif __ARM_ARCH == 7 || __ARM_ARCH_ISA_THUMB < 2
#define VECTORS 256u
#define LINES INTERRUPT_LINES
#else
#define VECTORS 512u
#define LINES INTERRUPT_LINES
#endif

/* So much of a handler's start is searched for signs that it is no ordinary function. */
#define SEARCHED_INSTRUCTIONS 16u

void bareprof_first_call(void); /* first_call.S */
BAREPROF_UNTRACED bareprof_handler_fn *bareprof_choose_vector(void);

bool bareprof_vectors_hooked;

/* The new table, or the firmware's handlers if its own table stays in use. */
static bareprof_handler_fn *bareprof_vectors[BAREPROF_CORES][VECTORS]
    __attribute__((aligned(4 * VECTORS)));

static struct bareprof_takeover {
    bareprof_handler_fn **handlers;
    bareprof_handler_fn **live_table;
    bool is_firmwares; /* the live table */
    uint32_t lines_seen[VECTORS / 32];
} bareprof_takeovers[BAREPROF_CORES];

/* Cores may share a table. The first of them to start takes it over for all. */
BAREPROF_INLINE struct bareprof_takeover *bareprof_takeover(void)
{
    for (uint32_t core = 0; BAREPROF_CORES > 1 && core < BAREPROF_CORES; core++) {
        bareprof_handler_fn **table = bareprof_takeovers[core].live_table;
        if (table != NULL && table == VECTOR_TABLE) {
            return &bareprof_takeovers[core];
        }
    }
    return &bareprof_takeovers[bareprof_core() < BAREPROF_CORES ? bareprof_core() : 0];
}

BAREPROF_UNTRACED static void bareprof_dispatch(void)
{
    uint32_t number = bareprof_running_handler();
    bareprof_call_handler(number, &bareprof_takeover()->handlers[number]);
}

BAREPROF_INLINE bool bareprof_reads_stack_pointer(uint32_t first, uint32_t second)
{
    return first == 0xf3ef && (second & 0xf07e) == 0x8008; /* mrs of msp or psp */
}

BAREPROF_INLINE bool bareprof_uses_entry_state(uint32_t first, uint32_t second)
{
    bool aligns_stack = first == 0x4668 && second == 0xf020;      /* GCC's `interrupt` attribute */
    return (first & 0xff78) == 0x4670 ||                          /* mov from lr */
           ((first & 0xff78) == 0x4668 && !aligns_stack) ||       /* mov from sp */
           (first & 0xfbef) == 0xf00e ||                          /* tst or and of lr */
           ((first & 0xffef) == 0xea4f && (second & 15) == 14) || /* shift of lr */
           ((first & 0xfff0) == 0xf8c0 && second >> 12 == 13);    /* store of sp */
}

/* A handler that finds its exception frame, or changes stacks, cannot be called as a function.
 * Compiled code does neither, and saves lr before it has any use for it. */
BAREPROF_COLD static bool bareprof_is_function(bareprof_handler_fn *handler)
{
    const uint16_t *code = (const uint16_t *)((uintptr_t)handler & ~(uintptr_t)1);
    bool saved_lr = false;
    for (uint32_t left = SEARCHED_INSTRUCTIONS; left != 0; left--) {
        uint32_t first = *code++;
        if (first == 0x4770 || first >> 8 == 0xbd || first >> 11 == 0x1c) {
            break; /* bx lr, pop {pc}, b */
        }
        uint32_t second = *code;
        code += first >= 0xe800;
        if (bareprof_reads_stack_pointer(first, second) ||
            (!saved_lr && bareprof_uses_entry_state(first, second))) {
            return false;
        }
        if (first >> 11 == 0x1e && (second & 0xd000) == 0x9000) {
            break; /* b.w */
        }
        saved_lr = saved_lr || first >> 8 == 0xb5 || (first == 0xe92d && (second & 0x4000) != 0);
    }
    return true;
}

/* A handler is judged at its first call, when its entry is known to be a real one. */
BAREPROF_NAMED BAREPROF_COLD bareprof_handler_fn *bareprof_choose_vector(void)
{
    uintptr_t masked = bareprof_mask();
    uint32_t interrupted = bareprof_core_is_profiled() ? bareprof_timing_interrupt(0) : 0;
    bareprof_unmask(masked);

    uint32_t number = bareprof_running_handler();
    const struct bareprof_takeover *takeover = bareprof_takeover();
    bareprof_handler_fn *vector = takeover->handlers[number];
    if (vector != bareprof_timer_handler) {
        if (bareprof_is_function(vector)) {
            vector = bareprof_dispatch;
        } else {
            bareprof_hooking = BAREPROF_HOOKING_SOME;
        }
    }
    /* The firmware may have put in a handler of its own that passes on to what it found. */
    if (takeover->live_table[number] == bareprof_first_call) {
        takeover->live_table[number] = vector;
    }

    bareprof_mask();
    bareprof_timing_return(interrupted);
    bareprof_unmask(masked);
    return vector;
}

BAREPROF_INLINE void bareprof_complete_writes(void)
{
    __asm__ volatile("dsb\n isb" : : : "memory");
}

BAREPROF_COLD static void bareprof_take_over(const struct bareprof_takeover *takeover,
                                             uint32_t number)
{
    uintptr_t masked = bareprof_mask();
    bareprof_handler_fn *handler = takeover->live_table[number];
    /* A handler in another memory than the hooks may have to run while theirs is off. */
    if (((uintptr_t)handler ^ (uintptr_t)bareprof_dispatch) >> 27 != 0) {
        bareprof_hooking = BAREPROF_HOOKING_SOME;
    } else if (handler != bareprof_timer_handler && handler != bareprof_first_call &&
               handler != bareprof_dispatch) { /* another core may have come first */
        takeover->handlers[number] = handler;
        bareprof_complete_writes();
        takeover->live_table[number] = bareprof_first_call;
        bareprof_complete_writes();
    }
    bareprof_unmask(masked);
}

void bareprof_hook_new_handlers(void)
{
    struct bareprof_takeover *takeover = bareprof_takeover();
    if (!takeover->is_firmwares) {
        return;
    }
    for (uint32_t word = 0; word < LINES / 32; word++) {
        uint32_t fresh = ENABLED_INTERRUPTS[word] & ~takeover->lines_seen[word];
        takeover->lines_seen[word] |= fresh;
        for (uint32_t number = FIRST_IRQ + 32 * word; fresh != 0; fresh >>= 1, number++) {
            if ((fresh & 1) != 0 && number < VECTORS) {
                bareprof_take_over(takeover, number);
            }
        }
    }
}

BAREPROF_INLINE void bareprof_take_over_table(void)
{
    struct bareprof_takeover *takeover = bareprof_takeover();
    bareprof_handler_fn **ours = bareprof_vectors[bareprof_core()];
    bareprof_handler_fn **own = VECTOR_TABLE;
    BAREPROF_OPAQUE(own); /* it may well be address 0 */
    if (LINES > VECTORS || own == ours || takeover->live_table != NULL) {
        return;
    }
    if (bareprof_hooking == BAREPROF_HOOKING_NONE) {
        bareprof_hooking = BAREPROF_HOOKING_ALL;
    }
    if ((uintptr_t)own >> 29 == 1) { /* the architecture's region for SRAM */
        takeover->live_table = own;
        takeover->handlers = ours;
        bareprof_complete_writes();
        takeover->is_firmwares = bareprof_vectors_hooked = true;
        bareprof_take_over(takeover, SYSTICK);
        return;
    }

    takeover->live_table = ours;
    takeover->handlers = own;
    for (uint32_t i = 0; i < VECTORS; i++) {
        bool direct = i < SYSTICK || (i < FIRST_IRQ + LINES && own[i] == bareprof_timer_handler);
        ours[i] = direct ? own[i] : bareprof_first_call;
    }
    bareprof_complete_writes();
    VECTOR_TABLE = ours;
    bareprof_complete_writes();
    bareprof_vectors_hooked = VECTOR_TABLE == ours; /* a Cortex-M0 has no VTOR */
    if (!bareprof_vectors_hooked) {
        bareprof_hooking = BAREPROF_HOOKING_NONE;
    }
}

BAREPROF_COLD void bareprof_hook_handlers(void)
{
    bareprof_take_turn();
    bareprof_take_over_table();
    bareprof_end_turn();
    bareprof_hook_new_handlers();
}

#endif
