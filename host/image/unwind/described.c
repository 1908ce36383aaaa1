/* Section 6.4 of DWARF 5, as far as it can say where a register plus a constant leads. */
#include "image/unwind/described.h"

#include <dwarf.h>

#include "base/memory.h"

#define LONG_FORMAT 0xffffffffU
#define NO_BASE REGISTER_ZERO /* the top of the frame is given by an expression, or not yet */
#define MOST_REMEMBERED 8U
#define LONGEST_COMMON_ENTRY 256U /* so that no file makes the work quadratic */

struct entry {
    struct cursor body; /* from after the field below */
    uint64_t common;    /* the offset of the common entry that a function's refers to */
    bool is_common;
};

struct machine {
    const struct convention *convention;
    uint64_t code_factor;
    uint64_t data_factor;
    uint64_t return_register;
    size_t address_bytes;
    struct described_row row;
    struct described_row initial;
    struct described_row remembered[MOST_REMEMBERED];
    unsigned remembered_count;
};

/* Leaves the cursor at the next entry. */
static struct entry take_entry(struct cursor *section)
{
    size_t width = 4;
    uint64_t length = cursor_u32(section);
    if (length == LONG_FORMAT) {
        width = 8;
        length = cursor_u64(section);
    }
    const uint8_t *bytes = cursor_take(section, length);
    struct entry entry = {.body = cursor_over(bytes, bytes != NULL ? (size_t)length : 0)};
    entry.common = cursor_number(&entry.body, width);
    entry.is_common = entry.common == UINT64_MAX >> (64 - 8 * width);
    return entry;
}

void described_open(struct described_frames *frames, const struct code *code)
{
    const struct image *image = code->image;
    const struct section *section = debug_section_named(image, ".debug_frame");
    struct error ignored;
    *frames = (struct described_frames){.code = code};
    if (section == NULL) {
        return;
    }
    frames->section = *section;
    frames->section.data = NULL;
    if (!section_unpack(image, &frames->section, &ignored)) {
        return;
    }
    struct cursor cursor = section_cursor(image, &frames->section);
    while (cursor_left(&cursor) > 0) {
        uint32_t offset = (uint32_t)cursor.offset;
        struct entry entry = take_entry(&cursor);
        uint32_t start = (uint32_t)cursor_number(&entry.body, image->facts.address_bytes) & ~1U;

        /* The linker leaves the entries of discarded functions at address 0. */
        if (!entry.is_common && !entry.body.overrun && start != 0) {
            index_map_intern(&frames->entries, start, 0, offset);
        }
    }
}

void described_close(struct described_frames *frames)
{
    free(frames->section.data);
    index_map_free(&frames->entries);
}

/* Which of the kept values the register holds as a function starts, or KEPT_COUNT. */
static unsigned kept_in(const struct machine *machine, uint64_t reg)
{
    for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
        if (reg == machine->convention->pointers[i] && reg < REGISTER_PC) {
            return KEPT_FIRST_POINTER + i;
        }
    }
    return reg == machine->return_register ? KEPT_RETURN : KEPT_COUNT;
}

static void set_slot(struct machine *machine, uint64_t reg, uint64_t factored)
{
    unsigned kept = kept_in(machine, reg);
    int32_t slot = (int32_t)(uint32_t)(factored * machine->data_factor);
    if (kept != KEPT_COUNT) {
        machine->row.slots[kept] = slot < 0 ? slot : 0;
    }
}

static void restore_slot(struct machine *machine, uint64_t reg)
{
    unsigned kept = kept_in(machine, reg);
    if (kept != KEPT_COUNT) {
        machine->row.slots[kept] = machine->initial.slots[kept];
    }
}

static void set_base(struct machine *machine, uint64_t reg)
{
    machine->row.base = reg < REGISTER_PC ? (uint32_t)reg : NO_BASE;
}

/* Carries out an instruction that tells where a register is. False if it is of another sort. */
static bool place_register(struct machine *machine, uint8_t opcode, struct cursor *code)
{
    if (opcode >= DW_CFA_restore) {
        restore_slot(machine, opcode - (unsigned)DW_CFA_restore);
        return true;
    }
    if (opcode >= DW_CFA_offset) {
        set_slot(machine, opcode - (unsigned)DW_CFA_offset, take_leb128(code, false));
        return true;
    }
    uint64_t reg = take_leb128(code, false);
    switch (opcode) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        set_slot(machine, reg, take_leb128(code, opcode == DW_CFA_offset_extended_sf));
        return true;
    case DW_CFA_restore_extended:
        restore_slot(machine, reg);
        return true;
    case DW_CFA_expression:
    case DW_CFA_val_expression:
        cursor_take(code, take_leb128(code, false));
        break;
    case DW_CFA_register:
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        take_leb128(code, false);
        break;
    default:
        break;
    }
    set_slot(machine, reg, 0);
    return opcode == DW_CFA_undefined || opcode == DW_CFA_same_value || opcode == DW_CFA_register ||
           (opcode >= DW_CFA_expression && opcode <= DW_CFA_val_expression);
}

static void take_offset(struct machine *machine, struct cursor *code, bool factored)
{
    uint64_t number = take_leb128(code, factored);
    machine->row.offset = (int32_t)(uint32_t)(factored ? number * machine->data_factor : number);
}

/* Runs until the address moves on, and returns the new one. An unknown instruction ends the code.
 */
static uint64_t run_row(struct machine *machine, struct cursor *code)
{
    struct described_row *row = &machine->row;
    while (cursor_left(code) > 0) {
        uint8_t opcode = cursor_u8(code);
        if (opcode >= DW_CFA_advance_loc && opcode < DW_CFA_offset) {
            return row->address + (opcode - (unsigned)DW_CFA_advance_loc) * machine->code_factor;
        }
        switch (opcode) {
        case DW_CFA_nop:
            break;
        case DW_CFA_set_loc:
            return (uint32_t)cursor_number(code, machine->address_bytes);
        case DW_CFA_advance_loc1:
        case DW_CFA_advance_loc2:
        case DW_CFA_advance_loc4:
            return row->address + cursor_number(code, (size_t)1 << (opcode - DW_CFA_advance_loc1)) *
                                      machine->code_factor;
        case DW_CFA_def_cfa:
        case DW_CFA_def_cfa_sf:
            set_base(machine, take_leb128(code, false));
            take_offset(machine, code, opcode == DW_CFA_def_cfa_sf);
            break;
        case DW_CFA_def_cfa_register:
            set_base(machine, take_leb128(code, false));
            break;
        case DW_CFA_def_cfa_offset:
        case DW_CFA_def_cfa_offset_sf:
            take_offset(machine, code, opcode == DW_CFA_def_cfa_offset_sf);
            break;
        case DW_CFA_def_cfa_expression:
            row->base = NO_BASE;
            cursor_take(code, take_leb128(code, false));
            break;
        case DW_CFA_remember_state:
            code->overrun |= machine->remembered_count == MOST_REMEMBERED;
            machine->remembered[machine->remembered_count++ % MOST_REMEMBERED] = *row;
            break;
        case DW_CFA_restore_state: {
            uint64_t address = row->address;
            code->overrun |= machine->remembered_count == 0;
            *row = machine->remembered[--machine->remembered_count % MOST_REMEMBERED];
            row->address = address;
            break;
        }
        case DW_CFA_GNU_args_size:
            take_leb128(code, false);
            break;
        default:
            code->overrun |= !place_register(machine, opcode, code);
        }
    }
    return row->address;
}

static bool run_common_entry(struct machine *machine, struct cursor section, uint64_t offset)
{
    cursor_seek(&section, offset);
    struct entry common = take_entry(&section);
    struct cursor *code = &common.body;
    uint8_t version = cursor_u8(code);
    if (!common.is_common || code->size > LONGEST_COMMON_ENTRY || cursor_u8(code) != '\0') {
        return false; /* an augmentation may change the meaning of the rest */
    }
    cursor_take(code, version >= 4 ? 2 : 0); /* the sizes of addresses */
    machine->code_factor = take_leb128(code, false);
    machine->data_factor = take_leb128(code, true);
    machine->return_register = version == 1 ? cursor_u8(code) : take_leb128(code, false);
    run_row(machine, code);
    machine->initial = machine->row;
    return !code->overrun;
}

void described_function(const struct described_frames *frames, uint32_t start,
                        struct described_rows *rows)
{
    const struct image *image = frames->code->image;
    uint32_t offset = index_map_find(&frames->entries, start, 0);
    rows->list.count = 0;
    if (offset == NO_INDEX) {
        return;
    }
    struct machine machine = {.convention = frames->code->convention,
                              .address_bytes = image->facts.address_bytes,
                              .row = {.address = start, .base = NO_BASE}};
    struct cursor section = section_cursor(image, &frames->section);
    struct cursor cursor = section;
    cursor_seek(&cursor, offset);
    struct entry entry = take_entry(&cursor);
    cursor_take(&entry.body, 2 * machine.address_bytes);
    if (!run_common_entry(&machine, section, entry.common)) {
        return;
    }
    while (cursor_left(&entry.body) > 0) {
        uint64_t next = run_row(&machine, &entry.body);
        bool last = cursor_left(&entry.body) == 0;
        if (entry.body.overrun || next < machine.row.address) {
            return;
        }
        if (machine.row.address != start && machine.row.base != NO_BASE &&
            (next != machine.row.address || last)) {
            VECTOR_PUSH(rows->list, machine.row);
        }
        machine.row.address = next;
    }
}
