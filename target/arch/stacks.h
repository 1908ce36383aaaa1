/* What a walk up the stack needs from a CPU family:
 *
 *   struct bareprof_registers       the interrupted registers, as entry.S records them
 *   BAREPROF_POINTERS_IN_USE        how many registers can be a frame pointer
 *   BAREPROF_HAS_EXCEPTION_FRAMES   whether the walk starts at, and goes through, Cortex-M's frames
 *   bareprof_load_registers         sets a walk's stack pointer, frame pointers and links
 *   bareprof_unprotected_bytes      bareprof_readable_bytes of stacks/unwinder.h */
#ifndef BAREPROF_ARCH_STACKS_H
#define BAREPROF_ARCH_STACKS_H

#include "../runtime.h"
#include "../stacks/walk.h"

/* The fewer of `most` and the bytes from `address` through `last`. */
BAREPROF_INLINE uint32_t bareprof_bytes_through(uint32_t address, uint32_t last, uint32_t most)
{
    return last - address < most ? last - address + 1U : most;
}

#if defined(BAREPROF_CORTEX_M)
#include "cortex_m/stacks.h"
#elif defined(__riscv)
#include "riscv/stacks.h"
#else
#include "cortex_a/stacks.h"
#endif

#endif
