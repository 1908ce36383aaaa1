#include "image/line_program.h"

#include <string.h>

#define LONG_FORMAT 0xffffffffU
#define FIRST_ROW ((struct line_row){.file = 1, .line = 1})

struct folders {
    VECTOR(const char *) list;
};

static const char *take_string(struct cursor *cursor)
{
    size_t left = cursor_left(cursor);
    const uint8_t *end = left > 0 ? memchr(cursor->data + cursor->offset, 0, left) : NULL;
    const uint8_t *text = cursor_take(
        cursor, end != NULL ? (size_t)(end - cursor->data) - cursor->offset + 1 : left + 1);
    return text != NULL ? (const char *)text : "";
}

static void add_file(struct line_program *program, const struct folders *folders, const char *name,
                     uint64_t folder)
{
    bool known = folder > 0 && folder < folders->list.count;
    VECTOR_PUSH(program->files, (struct line_file){name, known ? folders->list.items[folder] : ""});
}

static void read_early_files(struct line_program *program, struct folders *folders)
{
    struct cursor *code = &program->code;
    VECTOR_PUSH(folders->list, "");
    for (const char *folder; *(folder = take_string(code)) != '\0';) {
        VECTOR_PUSH(folders->list, folder);
    }
    add_file(program, folders, NULL, 0);
    for (const char *name; *(name = take_string(code)) != '\0';) {
        add_file(program, folders, name, take_leb128(code, false));
        take_leb128(code, false); /* its time and its size */
        take_leb128(code, false);
    }
}

/* A field is text or a number. Every form takes at least a byte. */
static uint64_t take_field(struct line_program *program, uint64_t form, const char **text)
{
    struct cursor *code = &program->code;
    switch (form) {
    case DW_FORM_string:
        *text = take_string(code);
        return 0;
    case DW_FORM_strp:
    case DW_FORM_line_strp: {
        struct cursor strings = dwarf_pass_section(
            program->pass, form == DW_FORM_strp ? ".debug_str" : ".debug_line_str");
        cursor_seek(&strings, cursor_number(code, program->offset_size));
        *text = take_string(&strings);
        code->overrun |= strings.overrun;
        return 0;
    }
    case DW_FORM_udata:
        return take_leb128(code, false);
    case DW_FORM_data1:
        return cursor_u8(code);
    case DW_FORM_data2:
        return cursor_u16(code);
    case DW_FORM_data4:
        return cursor_u32(code);
    case DW_FORM_data8:
        return cursor_u64(code);
    case DW_FORM_data16:
    case DW_FORM_block:
        cursor_take(code, form == DW_FORM_block ? take_leb128(code, false) : 16);
        return 0;
    default:
        code->overrun = true;
        return 0;
    }
}

/* DWARF 5 lists the fields of an item, and then the items. */
static void read_described_list(struct line_program *program, struct folders *folders, bool files)
{
    struct cursor *code = &program->code;
    uint8_t field_count = cursor_u8(code);
    struct cursor description = *code;
    for (unsigned i = 0; i < 2U * field_count; i++) {
        take_leb128(code, false);
    }
    uint64_t count = take_leb128(code, false);
    code->overrun |= count > 0 && field_count == 0;
    for (; count > 0 && !code->overrun; count--) {
        struct cursor fields = description;
        const char *name = "";
        uint64_t folder = 0;
        for (unsigned i = 0; i < field_count; i++) {
            const char *text = "";
            uint64_t content = take_leb128(&fields, false);
            uint64_t number = take_field(program, take_leb128(&fields, false), &text);
            name = content == DW_LNCT_path ? text : name;
            folder = content == DW_LNCT_directory_index ? number : folder;
        }
        if (files) {
            add_file(program, folders, name, folder);
        } else {
            VECTOR_PUSH(folders->list, name);
        }
    }
}

static bool check(struct line_program *program, const char *reason)
{
    if (program->code.overrun && !program->pass->failed) {
        program->pass->offset = program->code.offset;
        dwarf_pass_fail(program->pass, reason);
    }
    return !program->pass->failed;
}

bool line_program_open(struct line_program *program, struct dwarf_pass *pass, uint64_t offset)
{
    *program = (struct line_program){.pass = pass, .offset_size = 4, .row = FIRST_ROW};
    struct cursor *code = &program->code;
    *code = dwarf_pass_section(pass, ".debug_line");
    cursor_seek(code, offset);
    uint64_t length = cursor_u32(code);
    if (length == LONG_FORMAT) {
        program->offset_size = 8;
        length = cursor_u64(code);
    }
    code->overrun |= length > cursor_left(code);
    code->size = code->overrun ? code->size : code->offset + (size_t)length;

    uint16_t version = cursor_u16(code);
    code->overrun |= version < 2 || version > 5;
    cursor_take(code, version == 5 ? 2 : 0); /* the sizes of addresses */
    uint64_t start = cursor_number(code, program->offset_size);
    start += code->offset;
    program->instruction_bytes = cursor_u8(code);
    cursor_take(code, version >= 4 ? 2 : 1); /* operations an instruction; the first is_stmt */
    program->line_base = (cursor_u8(code) ^ 0x80) - 0x80;
    program->line_range = cursor_u8(code);
    program->opcode_base = cursor_u8(code);
    code->overrun |= program->line_range == 0 || program->opcode_base == 0;
    program->operand_counts = cursor_take(code, program->opcode_base - 1U);

    struct folders folders = {0};
    if (version == 5) {
        read_described_list(program, &folders, false);
        read_described_list(program, &folders, true);
    } else {
        read_early_files(program, &folders);
    }
    VECTOR_FREE(folders.list);
    code->overrun |= start < code->offset;
    cursor_seek(code, start);
    return check(program, "a bad header of a line table");
}

static void run_extended(struct line_program *program)
{
    struct cursor *code = &program->code;
    uint64_t length = take_leb128(code, false);
    uint8_t opcode = length > 0 ? cursor_u8(code) : 0;
    if (opcode == DW_LNE_set_address && length <= 1 + sizeof(uint64_t)) {
        program->row.address = cursor_number(code, (size_t)length - 1);
    } else if (opcode == DW_LNE_set_discriminator) {
        struct cursor operand = *code;
        program->row.discriminator = (uint32_t)take_leb128(&operand, false);
        cursor_take(code, length - 1);
    } else if (length > 0) {
        program->row.ends_sequence = opcode == DW_LNE_end_sequence;
        cursor_take(code, length - 1);
    }
}

static void advance(struct line_program *program, uint64_t instructions)
{
    program->row.address += instructions * program->instruction_bytes;
}

/* Returns whether the opcode makes a row. */
static bool run(struct line_program *program, uint8_t opcode)
{
    struct cursor *code = &program->code;
    if (opcode >= program->opcode_base) {
        unsigned steps = (unsigned)opcode - program->opcode_base;
        advance(program, steps / program->line_range);
        program->row.line += (uint32_t)program->line_base + steps % program->line_range;
        return true;
    }
    switch (opcode) {
    case 0:
        run_extended(program);
        return program->row.ends_sequence;
    case DW_LNS_copy:
        return true;
    case DW_LNS_advance_pc:
        advance(program, take_leb128(code, false));
        return false;
    case DW_LNS_advance_line:
        program->row.line += (uint32_t)take_leb128(code, true);
        return false;
    case DW_LNS_set_file:
        program->row.file = take_leb128(code, false);
        return false;
    case DW_LNS_const_add_pc:
        advance(program, (255U - program->opcode_base) / program->line_range);
        return false;
    case DW_LNS_fixed_advance_pc:
        program->row.address += cursor_u16(code);
        return false;
    default:
        for (unsigned i = 0; i < program->operand_counts[opcode - 1] && !code->overrun; i++) {
            take_leb128(code, false);
        }
        return false;
    }
}

bool line_program_next(struct line_program *program)
{
    if (program->row.ends_sequence) {
        program->row = FIRST_ROW;
    }
    program->row.discriminator = 0;
    while (cursor_left(&program->code) > 0) {
        if (run(program, cursor_u8(&program->code))) {
            return true;
        }
    }
    check(program, "a line table is cut short");
    return false;
}
