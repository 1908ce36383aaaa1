#include "image/disassembly.h"

#include <capstone.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "image/instruction.h"
#include "image/internal.h"

#if CS_API_MAJOR >= 6
#define CAPSTONE_AARCH64 CS_ARCH_AARCH64
#else
#define CAPSTONE_AARCH64 CS_ARCH_ARM64
#endif

/* Both bits mean "compressed instructions" in the versions that have them, under changing names. */
#define CAPSTONE_COMPRESSED (1 << 2)

static const struct engine {
    enum syntax syntax;
    cs_arch family;
    int mode;
} engines[] = {
    {SYNTAX_ARM, CS_ARCH_ARM, CS_MODE_ARM},
    {SYNTAX_THUMB, CS_ARCH_ARM, CS_MODE_THUMB},
    {SYNTAX_THUMB_M, CS_ARCH_ARM, CS_MODE_THUMB | CS_MODE_MCLASS | CS_MODE_V8},
    {SYNTAX_X86_32, CS_ARCH_X86, CS_MODE_32},
    {SYNTAX_X86_64, CS_ARCH_X86, CS_MODE_64},
    {SYNTAX_AARCH64, CAPSTONE_AARCH64, CS_MODE_ARM},
#if CS_API_MAJOR >= 5
    {SYNTAX_RV32, CS_ARCH_RISCV, CS_MODE_RISCV32 | CAPSTONE_COMPRESSED},
    {SYNTAX_RV64, CS_ARCH_RISCV, CS_MODE_RISCV64 | CAPSTONE_COMPRESSED},
#endif
};

/* NULL if this Capstone has none. */
static const struct engine *engine_for(const struct instruction_set *set)
{
    for (size_t i = 0; set != NULL && i < COUNT_OF(engines); i++) {
        if (engines[i].syntax == set->syntax && cs_support((int)engines[i].family)) {
            return &engines[i];
        }
    }
    return NULL;
}

const char *image_disassembly_limit(const struct image *image)
{
    const struct instruction_set *set = image->architecture->plain;
    if (engine_for(set) != NULL) {
        return NULL;
    }
    return set != NULL && (set->syntax == SYNTAX_RV32 || set->syntax == SYNTAX_RV64)
               ? "RISC-V instructions are shown as numbers: decoding them needs Capstone 5."
               : "This machine's instructions are shown as numbers: there is no decoder for them.";
}

static void describe_as_number(const struct image *image, const uint8_t *bytes, size_t left,
                               const struct instruction_set *set, struct instruction_text *out)
{
    size_t size = out->address % 4 == 0 ? 4 : 2 - out->address % 2;
    if (set != NULL && left >= set->shortest) {
        size = set->overlapping ? 1 : set->decode(set, (uint32_t)out->address, bytes, left).size;
    }
    size = size <= left ? size : MIN(left, 2);

    struct cursor cursor = cursor_over(bytes, size);
    cursor.big_endian = image->facts.big_endian;
    out->size = (uint32_t)size;
    snprintf(out->text, sizeof out->text, "%s 0x%0*" PRIx64,
             size == 4   ? ".word"
             : size == 2 ? ".short"
                         : ".byte",
             (int)size * 2, cursor_number(&cursor, size));
}

static void disassemble_run(const struct image *image, uint64_t address, struct code_run run,
                            struct disassembly *out)
{
    size_t left = (size_t)(run.end - address);
    const uint8_t *bytes = image_bytes(image, address, left);
    const struct engine *kind = engine_for(run.set);
    csh engine = 0;
    bool decoding =
        kind != NULL && cs_open(kind->family, (cs_mode)kind->mode, &engine) == CS_ERR_OK;
    cs_insn *decoded = decoding ? cs_malloc(engine) : NULL;
    while (bytes != NULL && left > 0) {
        struct instruction_text text = {.address = address, .target = NO_INDEX};
        if (decoded != NULL && cs_disasm_iter(engine, &bytes, &left, &address, decoded)) {
            text.size = decoded->size;
            snprintf(text.text, sizeof text.text, "%.15s%s%.63s", decoded->mnemonic,
                     decoded->op_str[0] != '\0' ? " " : "", decoded->op_str);
        } else {
            describe_as_number(image, bytes, left, run.set, &text);
            bytes += text.size;
            left -= text.size;
            address += text.size;
        }
        VECTOR_PUSH(out->instructions, text);
    }
    if (decoding) {
        cs_free(decoded, 1);
        cs_close(&engine);
    }
}

static void name_targets(const struct image *image, uint32_t function, struct disassembly *out,
                         size_t at)
{
    struct instructions code = {0};
    image_decode(image, function, SIZE_MAX, &code);
    VECTOR_FOR_EACH (const struct instruction, transfer, code.list) {
        if (transfer->kind != INSTRUCTION_CALL && transfer->kind != INSTRUCTION_JUMP) {
            continue;
        }

        /* A far call on RISC-V is two instructions, and the second makes it. */
        uint64_t address = transfer->address + (transfer->size == 8 ? 4 : 0);
        while (at < out->instructions.count && out->instructions.items[at].address < address) {
            at++;
        }
        uint32_t target = image_function_at(image, transfer->target);
        if (at < out->instructions.count && out->instructions.items[at].address == address &&
            target != function) {
            out->instructions.items[at].target = target;
        }
    }
    VECTOR_FREE(code.list);
}

void image_disassemble(const struct image *image, uint32_t function, struct disassembly *out)
{
    const struct image_function *whole = &image->functions.items[function];
    size_t first = out->instructions.count;
    for (uint64_t at = whole->address; at - whole->address < whole->size;) {
        struct code_run run = code_run_at(image, whole, at);
        disassemble_run(image, at, run, out);
        at = run.end;
    }
    name_targets(image, function, out, first);
}
