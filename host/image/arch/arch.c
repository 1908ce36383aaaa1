#include "image/arch/arch.h"

#include "base/memory.h"

const struct convention no_convention = {
    .sp = REGISTER_ZERO,
    .second_link = REGISTER_ZERO,
    .arguments = {REGISTER_ZERO, REGISTER_ZERO},
};

const struct architecture *architecture_choose(const struct image *image, uint16_t elf_machine)
{
    static const struct {
        uint16_t elf_machine;
        const struct architecture *(*choose)(const struct image *image);
    } known[] = {
        {3, x86_architecture},       {40, arm_architecture},    {62, x86_architecture},
        {183, aarch64_architecture}, {243, riscv_architecture},
    };
    static const struct architecture unknown = {.machine = IMAGE_OTHER_MACHINE,
                                                .convention = &no_convention};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].elf_machine == elf_machine) {
            return known[i].choose(image);
        }
    }
    return &unknown;
}

void instruction_set_join_far_jump(const struct instruction_set *set, struct effect *effect,
                                   uint32_t address, const uint8_t *code, size_t left)
{
    if (!set->adds_low_bits || effect->first != REGISTER_PC || left < 8) {
        return;
    }
    struct effect jump = set->decode(set, address + effect->size, code + effect->size, 4);
    if (jump.size == 4 && jump.target == REGISTER_PC && jump.first == effect->target) {
        set_jump(effect, effect->pc_value + effect->constant + jump.constant, CONDITION_ALWAYS);
        effect->link = jump.link;
        effect->size = 8;
    }
}
