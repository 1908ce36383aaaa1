#include "image/firmware_check.h"

#include <inttypes.h>

#include "image/runtime.h"

/* The most bytes that alignment leaves between the sections of a stretch of code. */
#define PADDING 1024u

#define ADVICE "give the ELF of the build that ran, or load this one"

/* `symbol` is null if the ELF lacks it. */
static bool check_symbol(const struct image *image, const char *name,
                         const struct image_symbol *symbol, uint32_t on_target, struct error *error)
{
    const char *path = image_facts(image)->path;
    if (symbol == NULL) {
        return error_set(error, "%s is not the firmware that ran: it has no %s; " ADVICE, path,
                         name);
    }
    return (uint32_t)symbol->address == on_target ||
           error_set(error,
                     "%s is not the firmware that ran: it has %s at 0x%08" PRIx64
                     ", and the target had it at 0x%08" PRIx32 "; " ADVICE,
                     path, name, symbol->address, on_target);
}

/* The sum of a stretch as the target finds it, where `fill` is in each byte that the file has not.
 * Returns the number of those. */
static uint64_t sum_code(const struct image *image, const struct bareprof_control *control,
                         const struct bareprof_code_sum *code, uint8_t fill, uint32_t *sum)
{
    /* gmonpull patches this constant in a copy of the ELF, so the runtime leaves it out. */
    struct image_symbol launch = {0};
    if (control->version > 1) {
        image_find_symbol(image, "bareprof_launch", &launch);
    }
    uint64_t high = (uint64_t)control->address_high << 32;
    uint64_t gaps = 0;
    *sum = BAREPROF_MAGIC;
    for (uint64_t at = high | code->start; at < (high | code->end) && gaps <= PADDING; at += 4) {
        const uint8_t *whole = image_bytes(image, at, 4);
        uint32_t word = 0;
        for (unsigned i = 0; i < 4; i++) {
            const uint8_t *byte = whole != NULL ? whole + i : image_bytes(image, at + i, 1);
            word |= (uint32_t)(byte != NULL ? *byte : fill) << 8 * i;
            gaps += byte == NULL;
        }
        *sum = at - launch.address < launch.size ? *sum : BAREPROF_CHECKSUM(*sum, word);
    }
    return gaps;
}

/* Padding between sections is zero or erased flash. A larger gap may hold anything, such as the
 * firmware's settings, and leaves the stretch unchecked. */
static bool check_code(const struct image *image, const struct bareprof_control *control,
                       const struct bareprof_code_sum *code, struct error *error)
{
    uint32_t zeroed;
    uint32_t erased = 0;
    uint64_t gaps = sum_code(image, control, code, 0, &zeroed);
    if (gaps != 0) {
        sum_code(image, control, code, 0xff, &erased);
    }
    return code->start >= code->end || gaps > PADDING || zeroed == code->sum ||
           (gaps != 0 && erased == code->sum) ||
           error_set(error,
                     "%s is not the firmware that ran: its code from 0x%08" PRIx32
                     " to 0x%08" PRIx32 " differs from the target's; " ADVICE,
                     image_facts(image)->path, code->start, code->end);
}

bool firmware_check_control(const struct image *image, const struct bareprof_control *control,
                            struct error *error)
{
    struct image_symbol block;
    struct image_symbol start;
    bool has_block = runtime_variable(image, "bareprof_control", control->core, &block);
    bool has_start = image_find_symbol(image, "bareprof_start", &start);
    if (!image_require_functions(image, error) ||
        !check_symbol(image, "bareprof_control", has_block ? &block : NULL, control->address,
                      error) ||
        !check_symbol(image, "bareprof_start", has_start ? &start : NULL, control->anchor & ~1U,
                      error)) {
        return false;
    }
    uint64_t anchor = (uint64_t)control->address_high << 32 | (control->anchor & ~1U);
    if (image_bytes(image, anchor, 2) == NULL) {
        return error_set(error,
                         "%s has symbols but no code, as objcopy --only-keep-debug leaves a file; "
                         "give the whole ELF",
                         image_facts(image)->path);
    }
    return check_code(image, control, &control->code[0], error) &&
           check_code(image, control, &control->code[1], error);
}

bool firmware_check_id(const struct image *image, uint64_t id, uint64_t mask, struct error *error)
{
    return (id & mask) == 0 || ((id ^ image_firmware_id(image)) & mask) == 0 ||
           error_set(error,
                     "%s is not the firmware that this profile was taken from: its code differs; "
                     "give the ELF of the build that ran, or take a new profile",
                     image_facts(image)->path);
}
