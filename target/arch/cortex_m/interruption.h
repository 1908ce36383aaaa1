/* What the timer's entry leaves for the C code. Assembly includes this too. */
#ifndef BAREPROF_ARCH_INTERRUPTION_H
#define BAREPROF_ARCH_INTERRUPTION_H

#include "../core.h"

#define FRAME_PC 24
#define FRAME_XPSR 28
#define INTERRUPTION_FRAME 16
#define INTERRUPTION_LR 20
#define INTERRUPTION_BYTES 24

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

#include "../../per_core.h"

/* What the core stacks as it takes an exception. */
struct bareprof_frame {
    uint32_t r0, r1, r2, r3, r12, lr, pc, xpsr;
};

extern struct bareprof_entry_notes {
    uint32_t r0, r1, r2, r3;      /* as the handler found them */
    struct bareprof_frame *frame; /* null if it is Secure, and the handler is not */
    uint32_t lr;                  /* the firmware's, on the way to bareprof_sleep_again */
} BAREPROF_PER_CORE(bareprof_interruption);

typedef char bareprof_offsets_are_as_the_entry_expects
    [offsetof(struct bareprof_frame, pc) == FRAME_PC &&
             offsetof(struct bareprof_frame, xpsr) == FRAME_XPSR &&
             offsetof(struct bareprof_entry_notes, r0) == 0 &&
             offsetof(struct bareprof_entry_notes, frame) == INTERRUPTION_FRAME &&
             offsetof(struct bareprof_entry_notes, lr) == INTERRUPTION_LR &&
             sizeof(struct bareprof_entry_notes) == INTERRUPTION_BYTES
         ? 1
         : -1];

#endif
#endif
