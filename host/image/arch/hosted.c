/* x86 and AArch64, whose gmon.out files come from other runtimes. Only direct calls are known. */
#include "image/arch/arch.h"

static void set_call(struct effect *out, uint32_t target)
{
    set_jump(out, target, CONDITION_ALWAYS);
    out->link = no_convention.link;
}

static struct effect x86_decode(const struct instruction_set *set, uint32_t address,
                                const uint8_t *code, size_t left)
{
    (void)set;
    struct effect out = effect_blank(1, address);
    if (code[0] == 0xe8 && left >= 5) {
        out.size = 5;
        set_call(&out, address + 5 + code_bits(code + 1, 4));
    }
    return out;
}

static struct effect aarch64_decode(const struct instruction_set *set, uint32_t address,
                                    const uint8_t *code, size_t left)
{
    (void)set;
    struct effect out = effect_blank(4, address);
    uint32_t bits = code_bits(code, left);
    if (field(bits, 31, 26) == 0x25) {
        set_call(&out, address + sign_extend(field(bits, 25, 0) << 2, 28));
    }
    return out;
}

const struct architecture *x86_architecture(const struct image *image)
{
    static const struct instruction_set sets[] = {
        {x86_decode, SYNTAX_X86_32, .shortest = 1, .call_sizes = {5}, .overlapping = true},
        {x86_decode, SYNTAX_X86_64, .shortest = 1, .call_sizes = {5}, .overlapping = true},
    };
    static const struct architecture x86[] = {
        {IMAGE_X86, &sets[0], .convention = &no_convention},
        {IMAGE_X86, &sets[1], .convention = &no_convention},
    };
    return &x86[image_facts(image)->address_bytes == 8];
}

const struct architecture *aarch64_architecture(const struct image *image)
{
    (void)image;
    static const struct instruction_set a64 = {aarch64_decode, SYNTAX_AARCH64, .shortest = 4,
                                               .call_sizes = {4}};
    static const struct architecture aarch64 = {IMAGE_AARCH64, &a64, .convention = &no_convention};
    return &aarch64;
}
