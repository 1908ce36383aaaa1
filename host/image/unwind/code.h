/* A program's instructions, told apart from the data among them. Addresses are the low 32 bits. */
#ifndef IMAGE_UNWIND_CODE_H
#define IMAGE_UNWIND_CODE_H

#include "bareprof_stacks_format.h"
#include "base/vector.h"
#include "image/image.h"
#include "image/unwind/effect.h"

/* The registers that a calling convention gives a part in the frame. REGISTER_ZERO fills a list. */
struct convention {
    uint8_t sp;
    uint8_t link;
    uint8_t pointers[BAREPROF_FRAME_POINTERS];
    uint8_t links[BAREPROF_LINK_REGISTERS]; /* in the order that the unwinder gets them */
    uint32_t call_clobbers;
};

const struct convention *convention_of(const struct image *image);

enum contents {
    CONTENTS_DATA,
    CONTENTS_ARM,
    CONTENTS_THUMB,
    CONTENTS_RISCV
};

struct mapping {
    uint32_t address;
    enum contents contents;
};

struct code {
    const struct image *image;
    const struct convention *convention;
    uint64_t high;                   /* what every address has above its 32 bits */
    VECTOR(struct mapping) mappings; /* from the assembler's $a, $t, $x and $d */
};

/* Fails for a CPU that the unwinder does not know, and for a file without symbols. */
bool code_open(struct code *code, const struct image *image, struct error *error);
void code_close(struct code *code);

/* False where there is data, or nothing. */
bool code_decode(const struct code *code, uint32_t address, struct effect *instruction);

/* A word that the program loads from its own code. */
bool code_literal(const struct code *code, uint32_t address, uint32_t *value);

/* NULL outside every function. */
const struct image_function *code_function_at(const struct code *code, uint32_t address);

#endif
