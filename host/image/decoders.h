/* One decoder an instruction set. Each reads at least the shortest instruction, and no more than
 * `left` bytes; `address` is set, and the rest of `out` is zero. */
#ifndef IMAGE_DECODERS_H
#define IMAGE_DECODERS_H

#include "image/instruction.h"

void decode_thumb(const uint8_t *code, size_t left, struct instruction *out);
void decode_arm(const uint8_t *code, size_t left, struct instruction *out);
void decode_riscv32(const uint8_t *code, size_t left, struct instruction *out);
void decode_riscv64(const uint8_t *code, size_t left, struct instruction *out);

static inline uint32_t code_half(const uint8_t *code)
{
    return code[0] | (uint32_t)code[1] << 8;
}

static inline uint32_t code_word(const uint8_t *code)
{
    return code_half(code) | code_half(code + 2) << 16;
}

/* `count` bits, from bit `low` up. */
static inline uint32_t bits(uint32_t word, unsigned low, unsigned count)
{
    return word >> low & ((1U << count) - 1);
}

static inline uint64_t sign_extend(uint32_t value, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (value ^ sign) - sign;
}

#endif
