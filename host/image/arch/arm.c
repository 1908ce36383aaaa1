/* 32-bit Arm. Instructions are little-endian even where data is not. */
#include "base/cursor.h"
#include "image/arch/arch.h"

/* Thumb code has one frame pointer, and A32 code another. */
#define CONVENTION(second_pointer)                                                                 \
    {                                                                                              \
        .sp = ARM_SP, .link = ARM_LR, .second_link = REGISTER_ZERO, .arguments = {0, 1},           \
        .pointers = {7, second_pointer}, .links = {0, 1, 2, 3, 12, ARM_LR},                        \
        .call_clobbers = 0x500f                                                                    \
    }

static const struct convention cortex_a_convention = CONVENTION(11);
static const struct convention cortex_m_convention = CONVENTION(REGISTER_ZERO);

static const struct instruction_set a32 = {a32_decode, SYNTAX_ARM, .no_operation = 0xe1a00000,
                                           .shortest = 4, .call_sizes = {4}};
static const struct instruction_set thumb = {
    thumb_decode,  SYNTAX_THUMB,        .no_operation = 0x46c046c0, .short_no_operation = 0x46c0,
    .shortest = 2, .call_sizes = {4, 2}};
static const struct instruction_set thumb_m = {
    thumb_decode,  SYNTAX_THUMB_M,      .no_operation = 0x46c046c0, .short_no_operation = 0x46c0,
    .shortest = 2, .call_sizes = {4, 2}};

static const struct architecture cortex_a = {
    .machine = IMAGE_ARM,
    .plain = &a32,
    .thumb = &thumb,
    .convention = &cortex_a_convention,
    .unwinds = true,
    .hook_pops = true,
    .has_veneers = true,
    .banked_stacks = true,
    .memory_block = 0x40000000,
};

static const struct architecture cortex_m = {
    .machine = IMAGE_ARM,
    .plain = &thumb_m,
    .thumb = &thumb_m,
    .convention = &cortex_m_convention,
    .unwinds = true,
    .hook_pops = true,
    .has_veneers = true,
    .cortex_m = true,
    .memory_block = 0x01000000,
};

static void skip_string(struct cursor *cursor)
{
    while (cursor_u8(cursor) != 0) {
    }
}

/* The build attributes start with the CPU's names (tags 4 and 5), its architecture (6) and its
 * profile (7). Only a conformance string (67) may come before them. */
static bool built_for_cortex_m(const struct image *image, uint8_t *version)
{
    size_t size = 0;
    const uint8_t *bytes = image_section(image, ".ARM.attributes", &size, NULL);
    struct cursor cursor = cursor_over(bytes, size);
    cursor_take(&cursor, 5); /* version, length */
    skip_string(&cursor);    /* vendor */
    cursor_take(&cursor, 5); /* scope, length */
    for (;;) {
        uint8_t tag = cursor_u8(&cursor);
        if (tag == 4 || tag == 5 || tag == 67) {
            skip_string(&cursor);
        } else if (tag == 6) {
            *version = cursor_u8(&cursor);
        } else {
            return tag == 7 && cursor_u8(&cursor) == 'M';
        }
    }
}

const struct architecture *arm_architecture(const struct image *image)
{
    uint8_t version;
    return built_for_cortex_m(image, &version) ? &cortex_m : &cortex_a;
}

bool arm_runs_on_cortex_m0(const struct image *image)
{
    enum {
        V6_M = 11,
        V6S_M = 12
    };
    uint8_t version = 0;
    return built_for_cortex_m(image, &version) && (version == V6_M || version == V6S_M);
}
