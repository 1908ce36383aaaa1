/* Machine code as text. */
#ifndef IMAGE_DISASSEMBLY_H
#define IMAGE_DISASSEMBLY_H

#include "base/vector.h"
#include "image/image.h"

struct instruction_text {
    uint64_t address;
    uint32_t size;
    uint32_t target; /* the function that it calls or jumps to, if another; or NO_INDEX */
    char text[80];   /* mnemonic and operands; data and unknown code are ".word 0x..." and such */
};

struct disassembly {
    VECTOR(struct instruction_text) instructions;
};

/* NULL, or a sentence that says why this machine's code is shown only as numbers. */
const char *image_disassembly_limit(const struct image *image);

/* Appends every byte of one of image_functions(). Release with VECTOR_FREE. */
void image_disassemble(const struct image *image, uint32_t function, struct disassembly *out);

#endif
