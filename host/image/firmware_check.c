#include "image/firmware_check.h"

#include <inttypes.h>

#define ADVICE "give the ELF of the build that ran, or load this one"

static bool check_symbol(const struct image *image, const char *name, uint32_t on_target,
                         struct error *error)
{
    struct image_symbol symbol;
    const char *path = image_facts(image)->path;
    if (!image_find_symbol(image, name, &symbol)) {
        return error_set(error, "%s is not the firmware that ran: it has no %s; " ADVICE, path,
                         name);
    }
    return (uint32_t)symbol.address == on_target ||
           error_set(error,
                     "%s is not the firmware that ran: it has %s at 0x%08" PRIx64
                     ", and the target had it at 0x%08" PRIx32 "; " ADVICE,
                     path, name, symbol.address, on_target);
}

/* False if part of the range is not in the file, such as a gap between sections. */
static bool sum_code(const struct image *image, uint64_t start, uint64_t end, uint32_t *sum)
{
    for (uint64_t at = start; at < end; at += 4) {
        uint64_t word;
        if (!image_number(image, at, 4, &word)) {
            return false;
        }
        *sum = BAREPROF_CHECKSUM(*sum, (uint32_t)word);
    }
    return true;
}

bool firmware_check_control(const struct image *image, const struct bareprof_control *control,
                            struct error *error)
{
    if (!image_require_functions(image, error) ||
        !check_symbol(image, "bareprof_control", control->address, error) ||
        !check_symbol(image, "bareprof_start", control->anchor & ~1U, error)) {
        return false;
    }
    uint64_t high = (uint64_t)control->address_high << 32;
    uint32_t sum = BAREPROF_MAGIC;
    if (control->code_start < control->code_end &&
        sum_code(image, high | control->code_start, high | control->code_end, &sum) &&
        sum != control->code_sum) {
        return error_set(error,
                         "%s is not the firmware that ran: its code from 0x%08" PRIx32
                         " to 0x%08" PRIx32 " differs from the target's; " ADVICE,
                         image_facts(image)->path, control->code_start, control->code_end);
    }
    return true;
}

bool firmware_check_id(const struct image *image, uint64_t id, uint64_t mask, struct error *error)
{
    return (id & mask) == 0 || ((id ^ image_firmware_id(image)) & mask) == 0 ||
           error_set(error,
                     "%s is not the firmware that this profile was taken from: its code differs; "
                     "give the ELF of the build that ran, or take a new profile",
                     image_facts(image)->path);
}
