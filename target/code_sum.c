/* No linker script has to say where the code is. Scripts put the vector table before it and the
 * constants after it, so those bound it, in any order of linking. */
#include "code_sum.h"

#include "arch/sampling.h"

#ifndef BAREPROF_OFF

/* Further apart than this, two addresses may lie in different memories, with a hole between. */
#define LONGEST_GUESS (1024u * 1024)

/* Tools write checksums into the first vectors after the link. */
#define PATCHED_VECTOR_BYTES 64u

/* A script may mark the code. */
extern const char bareprof_code_start[] __attribute__((weak));
extern const char bareprof_code_end[] __attribute__((weak));

/* The host may patch this constant, so it is left out. */
extern const struct bareprof_launch bareprof_launch __attribute__((weak));

extern const char bareprof_text_end[] __asm__("_etext") __attribute__((weak));
extern void bareprof_main(void) __asm__("main") __attribute__((weak));
static const uint32_t bareprof_constant = BAREPROF_MAGIC;

BAREPROF_INLINE bool bareprof_leads_to(uintptr_t low, uintptr_t high)
{
    return low <= high && high - low < LONGEST_GUESS;
}

BAREPROF_COLD static void bareprof_sum(volatile struct bareprof_code_sum *code, uintptr_t start,
                                       uintptr_t end)
{
    start = (start + 3) & ~(uintptr_t)3;
    end &= ~(uintptr_t)3;
    uintptr_t patched = (uintptr_t)&bareprof_launch;
    size_t patched_bytes = patched != 0 ? sizeof bareprof_launch : 0;
    uint32_t sum = BAREPROF_MAGIC;
    for (uintptr_t at = start; at < end; at += 4) {
        if (at - patched >= patched_bytes) {
            sum = BAREPROF_CHECKSUM(sum, *(const uint32_t *)at);
        }
    }
    code->start = (uint32_t)start;
    code->end = (uint32_t)end;
    code->sum = sum;
}

BAREPROF_COLD void bareprof_sum_code(void)
{
    volatile struct bareprof_code_sum *code = bareprof_control.code;
    if (bareprof_code_end != NULL) {
        bareprof_sum(&code[0], (uintptr_t)bareprof_code_start, (uintptr_t)bareprof_code_end);
        return;
    }

    uintptr_t low = (uintptr_t)bareprof_start & ~(uintptr_t)1;
    uintptr_t high = low;
    uintptr_t main_at = (uintptr_t)bareprof_main & ~(uintptr_t)1;
    if (main_at != 0 && bareprof_leads_to(main_at, low)) {
        low = main_at;
    } else if (bareprof_leads_to(high, main_at)) {
        high = main_at;
    }
    uintptr_t end = (uintptr_t)&bareprof_constant;
    uintptr_t text_end = (uintptr_t)bareprof_text_end;
    if (bareprof_leads_to(high, text_end) && !bareprof_leads_to(end, text_end)) {
        end = text_end;
    }
    bareprof_sum(&code[0], low, bareprof_leads_to(high, end) ? end : high);

    /* Apart, since some firmware keeps its settings between the vectors and the code. */
    uintptr_t vectors = bareprof_vector_table() + PATCHED_VECTOR_BYTES;
    if (bareprof_leads_to(vectors, low)) {
        bareprof_sum(&code[1], vectors, low + 3);
    }
}

#endif
