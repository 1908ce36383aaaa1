/* All that this folder's parent knows of CPUs: one descriptor an architecture, and one decoder an
 * instruction set. To add one, write its file here and a row in arch.c. */
#ifndef IMAGE_ARCH_ARCH_H
#define IMAGE_ARCH_ARCH_H

#include "bareprof_stacks_format.h"
#include "image/arch/effect.h"
#include "image/image.h"

/* Which of Capstone's decoders prints an instruction set. */
enum syntax {
    SYNTAX_ARM,
    SYNTAX_THUMB,
    SYNTAX_THUMB_M,
    SYNTAX_RV32,
    SYNTAX_RV64,
    SYNTAX_X86_32,
    SYNTAX_X86_64,
    SYNTAX_AARCH64,
};

struct instruction_set {
    /* Reads at least `shortest` bytes, and no more than `left`. */
    struct effect (*decode)(const struct instruction_set *set, uint32_t address,
                            const uint8_t *code, size_t left);
    enum syntax syntax;
    uint8_t variant;             /* the decoder's own flags */
    uint8_t shortest;            /* instruction, in bytes */
    uint8_t call_sizes[4];       /* in the order to try them; 0 ends the list */
    uint32_t no_operation;       /* four bytes that do nothing, */
    uint16_t short_no_operation; /* and two */
    bool overlapping;            /* lengths are not worked out, so every byte is tried */
    bool adds_low_bits;          /* an address is built by adding to its upper part */
};

/* If the instruction of `effect` makes the upper part of an address and the next one jumps through
 * it, as RISC-V's AUIPC and JALR do, turns `effect` into one direct jump of both their sizes. */
void instruction_set_join_far_jump(const struct instruction_set *set, struct effect *effect,
                                   uint32_t address, const uint8_t *code, size_t left);

/* The registers that a calling convention gives a part. REGISTER_ZERO stands for none. */
struct convention {
    uint8_t sp;
    uint8_t link;
    uint8_t second_link; /* for routines that build or pop their caller's frame */
    uint8_t arguments[2];
    uint8_t pointers[BAREPROF_FRAME_POINTERS];
    uint8_t links[BAREPROF_LINK_REGISTERS]; /* in the order that the unwinder gets them */
    uint32_t call_clobbers;
};

static inline bool convention_links_in(const struct convention *convention, unsigned reg)
{
    return reg != REGISTER_ZERO && (reg == convention->link || reg == convention->second_link);
}

struct architecture {
    enum image_machine machine;
    const struct instruction_set *plain; /* NULL for a machine that is not known */
    const struct instruction_set *thumb; /* with this, bit 0 of a code pointer chooses it */
    const struct convention *convention;
    bool unwinds; /* the decoders tell all that a call frame depends on */
    bool cortex_m;
    bool hook_pops;     /* the -pg hook pops a word that its caller has pushed */
    bool has_veneers;   /* the linker adds them for calls that do not reach */
    bool banked_stacks; /* each mode of the CPU has a stack pointer of its own */

    /* Memories that are not adjacent start in different blocks of this size, on nearly all chips.
     */
    uint32_t memory_block;
};

/* Call it once the sections are known. Never NULL. */
const struct architecture *architecture_choose(const struct image *image, uint16_t elf_machine);

const struct architecture *image_architecture(const struct image *image);

/* ---- One for each row of arch.c ---- */

const struct architecture *arm_architecture(const struct image *image);
const struct architecture *riscv_architecture(const struct image *image);
const struct architecture *x86_architecture(const struct image *image);
const struct architecture *aarch64_architecture(const struct image *image);

bool arm_runs_on_cortex_m0(const struct image *image);

/* For registers that no decoder reports. */
extern const struct convention no_convention;

/* For the QEMU plugin, which has no image. */
const struct instruction_set *riscv_instruction_set(unsigned variant);

struct effect thumb_decode(const struct instruction_set *set, uint32_t address, const uint8_t *code,
                           size_t left);
struct effect a32_decode(const struct instruction_set *set, uint32_t address, const uint8_t *code,
                         size_t left);

#endif
