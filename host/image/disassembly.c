#include "image/disassembly.h"

#include <capstone.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "image/instruction.h"
#include "image/internal.h"

static bool choose_engine(const struct image_facts *facts, enum code_mode mode, cs_arch *family,
                          cs_mode *variant)
{
    bool wide = facts->address_bytes == 8;
    switch (facts->machine) {
    case IMAGE_ARM:
        *family = CS_ARCH_ARM;
        *variant = (mode == CODE_THUMB ? CS_MODE_THUMB : CS_MODE_ARM) |
                   (facts->cortex_m ? CS_MODE_MCLASS | CS_MODE_V8 : 0);
        return true;
    case IMAGE_X86:
        *family = CS_ARCH_X86;
        *variant = wide ? CS_MODE_64 : CS_MODE_32;
        return true;
    case IMAGE_AARCH64:
        *family = CS_ARCH_ARM64;
        *variant = CS_MODE_ARM;
        return true;
#if CS_API_MAJOR >= 5
    case IMAGE_RISCV:
        *family = CS_ARCH_RISCV;
        *variant = (wide ? CS_MODE_RISCV64 : CS_MODE_RISCV32) | CS_MODE_RISCVC;
        return true;
#endif
    default:
        return false;
    }
}

const char *image_disassembly_limit(const struct image *image)
{
    cs_arch family;
    cs_mode variant;
    if (choose_engine(&image->facts, CODE_PLAIN, &family, &variant) && cs_support((int)family)) {
        return NULL;
    }
    return image->facts.machine == IMAGE_RISCV
               ? "RISC-V instructions are shown as numbers: decoding them needs Capstone 5."
               : "This machine's instructions are shown as numbers: there is no decoder for them.";
}

static void describe_as_number(const struct image *image, const uint8_t *bytes, size_t left,
                               enum code_mode mode, struct instruction_text *out)
{
    size_t size = 4;
    if (mode == CODE_THUMB) {
        size = left >= 2 && bytes[1] >= 0xe8 ? 4 : 2;
    } else if (mode == CODE_DATA) {
        size = out->address % 4 == 0 ? 4 : 2 - out->address % 2;
    } else if (image->facts.machine == IMAGE_RISCV) {
        size = (bytes[0] & 3) == 3 ? 4 : 2;
    } else if (image->facts.machine == IMAGE_X86) {
        size = 1;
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
    cs_arch family;
    cs_mode variant;
    csh engine = 0;
    bool decoding = run.mode != CODE_DATA &&
                    choose_engine(&image->facts, run.mode, &family, &variant) &&
                    cs_open(family, variant, &engine) == CS_ERR_OK;
    cs_insn *decoded = decoding ? cs_malloc(engine) : NULL;
    while (bytes != NULL && left > 0) {
        struct instruction_text text = {.address = address, .target = NO_INDEX};
        if (decoded != NULL && cs_disasm_iter(engine, &bytes, &left, &address, decoded)) {
            text.size = decoded->size;
            snprintf(text.text, sizeof text.text, "%.15s%s%.63s", decoded->mnemonic,
                     decoded->op_str[0] != '\0' ? " " : "", decoded->op_str);
        } else {
            describe_as_number(image, bytes, left, run.mode, &text);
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
