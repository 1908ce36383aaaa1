/* A program's instructions, told apart from the data among them. Addresses are the low 32 bits. */
#ifndef IMAGE_UNWIND_CODE_H
#define IMAGE_UNWIND_CODE_H

#include "base/vector.h"
#include "image/arch/arch.h"

struct code {
    const struct image *image;
    const struct convention *convention;
    uint64_t high; /* what every address has above its 32 bits */
};

/* Fails for a CPU that the unwinder does not know, and for a file without symbols. */
bool code_open(struct code *code, const struct image *image, struct error *error);

/* False where there is data, or nothing. A far jump of two instructions counts as one if `joined`.
 */
bool code_decode_joined(const struct code *code, uint32_t address, bool joined,
                        struct effect *instruction);

static inline bool code_decode(const struct code *code, uint32_t address,
                               struct effect *instruction)
{
    return code_decode_joined(code, address, false, instruction);
}

/* A word that the program loads from its own code. */
bool code_literal(const struct code *code, uint32_t address, uint32_t *value);

/* NULL outside every function. */
const struct image_function *code_function_at(const struct code *code, uint32_t address);

#endif
