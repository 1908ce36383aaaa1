/* Room for the unwind table, which gmonstacks fills in after the link. Until then, every stack is
 * cut. */
#include "../runtime.h"

#ifdef BAREPROF_STACKS

/* Bytes of flash: about 5% of the code. `gmonstacks --link` brings its own room and needs 0. */
#ifndef BAREPROF_UNWIND_BYTES
#define BAREPROF_UNWIND_BYTES 8192
#endif

#define BAREPROF_QUOTE(text) #text
#define BAREPROF_EXPAND(macro) BAREPROF_QUOTE(macro)

/* In assembly, so that no optimiser can see the zeros. */
__asm__(".pushsection .rodata.bareprof_unwind_table, \"a\"\n"
        ".weak bareprof_unwind_table\n"
        ".type bareprof_unwind_table, %object\n"
        ".balign 4\n"
        "bareprof_unwind_table:\n"
        ".space " BAREPROF_EXPAND(
            BAREPROF_UNWIND_BYTES) " + 16\n"
                                   ".size bareprof_unwind_table, . - bareprof_unwind_table\n"
                                   ".popsection\n");

#endif
