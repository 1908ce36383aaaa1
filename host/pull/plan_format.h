/* What gmonpull tells the plugin in qemu/plugin about a firmware, and the files that they exchange
 * in one folder. Both are built together and run on one machine, so the structs are written as they
 * are: the header, the functions, the modes, the vectors, the frames, and then the functions' code.
 */
#ifndef PULL_PLAN_FORMAT_H
#define PULL_PLAN_FORMAT_H

#include <stdint.h>

#define PLAN_FILE "plan"
#define PLAN_CHECKPOINT_FILE "checkpoint" /* a capture of the run so far */
#define PLAN_RESULT_FILE "result"         /* the last one */

enum plan_instruction_set {
    PLAN_THUMB,
    PLAN_ARM,
    PLAN_RISCV,
};

struct plan_header {
    char version[16]; /* of bareprof */
    uint16_t cortex_m;
    uint16_t variant; /* of the RISC-V decoder */
    uint32_t cycle_model;
    uint32_t shift;            /* an instruction takes 2^shift ns */
    uint32_t function_count;   /* by address */
    uint32_t mode_count;       /* by address, from 0 */
    uint32_t vector_count;     /* in any order */
    uint64_t frame_count;      /* by address */
    uint64_t duration;         /* in instructions' time; 0 for no end */
    double checkpoint_seconds; /* of the host's CPU, at least, between checkpoints */
};

enum plan_role {
    PLAN_VENEER = 1,   /* the linker's; a call through it is a call of where it leads */
    PLAN_FRAGMENT = 2, /* a part that the compiler split off from its family's function */
    PLAN_SWITCHER = 4, /* saves or restores a context, as setjmp and a scheduler do */
    PLAN_REGION = 8,   /* the timeline is to have all of its calls, however many */
    PLAN_SHELL = 16,   /* a kernel starts every task there, and it calls the task's own function */
    PLAN_HOLDS_SLEEP = 32, /* the runtime's; it goes on with a sleep that its timer has ended */
};

struct plan_function {
    uint64_t address;
    uint64_t code_offset;
    uint32_t size;
    uint32_t code_size; /* `size`, or 0 if the ELF lacks the bytes */
    uint32_t family;    /* the index of the function that stands for all of its clones */
    uint32_t roles;
};

/* From here up to the next one, code is of this set. */
struct plan_mode {
    uint64_t address;
    uint64_t set;
};

/* From here up to the next one, the running function has this much on the stack. */
struct plan_frame {
    uint64_t address;
    uint64_t bytes;
};

/* A handler that is known beforehand. The plugin learns of others as they are entered. */
struct plan_vector {
    uint64_t address;
    uint64_t number; /* 0 if several exceptions share it */
};

#endif
