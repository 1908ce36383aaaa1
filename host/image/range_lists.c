/* The addresses that an entry covers. Lists of them are read here, because libdwarf of 2021 ignores
 * a unit's base address in them, and frees memory twice when one is damaged. */
#include "image/debug_data.h"

struct list_reader {
    struct dwarf_pass *pass;
    const struct unit_bases *unit;
    struct cursor list;
    uint64_t base;
    struct address_ranges *out;
};

static void add_range(struct address_ranges *out, uint64_t start, uint64_t end)
{
    if (start < end) {
        VECTOR_PUSH(out->list, (struct image_range){start, end});
    }
}

static uint64_t take_address(struct list_reader *reader)
{
    return cursor_number(&reader->list, reader->unit->address_size);
}

static uint64_t take_indexed_address(struct list_reader *reader)
{
    size_t size = reader->unit->address_size;
    struct cursor table = dwarf_pass_section(reader->pass, ".debug_addr");
    cursor_seek(&table, reader->unit->address_table + take_leb128(&reader->list, false) * size);
    uint64_t address = cursor_number(&table, size);
    reader->list.overrun |= table.overrun;
    return address;
}

/* These two return false at the end of the list. */
static bool take_dwarf4_item(struct list_reader *reader)
{
    uint64_t start = take_address(reader);
    uint64_t end = take_address(reader);
    if (start == (reader->unit->address_size == 8 ? UINT64_MAX : UINT32_MAX)) {
        reader->base = end;
    } else {
        add_range(reader->out, reader->base + start, reader->base + end);
    }
    return start != 0 || end != 0;
}

static bool take_dwarf5_item(struct list_reader *reader)
{
    uint8_t kind = cursor_u8(&reader->list);
    bool indexed = kind <= DW_RLE_startx_length;
    if (kind == DW_RLE_end_of_list || kind > DW_RLE_start_length) {
        reader->list.overrun |= kind != DW_RLE_end_of_list;
        return false;
    }
    uint64_t start = kind == DW_RLE_offset_pair ? reader->base + take_leb128(&reader->list, false)
                     : indexed                  ? take_indexed_address(reader)
                                                : take_address(reader);
    switch (kind) {
    case DW_RLE_base_addressx:
    case DW_RLE_base_address:
        reader->base = start;
        break;
    case DW_RLE_offset_pair:
        add_range(reader->out, start, reader->base + take_leb128(&reader->list, false));
        break;
    case DW_RLE_startx_endx:
    case DW_RLE_start_end:
        add_range(reader->out, start,
                  indexed ? take_indexed_address(reader) : take_address(reader));
        break;
    default:
        add_range(reader->out, start, start + take_leb128(&reader->list, false));
        break;
    }
    return true;
}

static void read_list(struct list_reader *reader, Dwarf_Die die, uint64_t offset)
{
    const struct unit_bases *unit = reader->unit;
    struct dwarf_pass *pass = reader->pass;
    reader->list =
        dwarf_pass_section(pass, unit->version >= 5 ? ".debug_rnglists" : ".debug_ranges");
    if (entry_form(pass, die, DW_AT_ranges) == DW_FORM_rnglistx) {
        cursor_seek(&reader->list, unit->list_table + offset * unit->offset_size);
        offset = unit->list_table + cursor_number(&reader->list, unit->offset_size);
    }
    cursor_seek(&reader->list, offset);
    while ((unit->version >= 5 ? take_dwarf5_item : take_dwarf4_item)(reader)) {
        reader->out->items_read++;
    }

    /* Entries may share a list, but not so often that there are more items than bytes. */
    if (reader->list.overrun ||
        reader->out->items_read >
            reader->list.size + dwarf_pass_section(pass, ".debug_info").size) {
        dwarf_pass_fail(pass, "a bad list of address ranges");
    }
}

struct unit_bases unit_bases_of(struct dwarf_pass *pass, Dwarf_Die unit)
{
    struct unit_bases bases = {0};
    dwarf_get_version_of_die(unit, &bases.version, &bases.offset_size);
    dwarf_pass_got(pass, dwarf_get_die_address_size(unit, &bases.address_size, &pass->cause));
    dwarf_pass_got(pass, dwarf_lowpc(unit, &bases.code, &pass->cause));
    entry_number(pass, unit, DW_AT_addr_base, &bases.address_table);
    entry_number(pass, unit, DW_AT_rnglists_base, &bases.list_table);
    return bases;
}

void entry_ranges(struct dwarf_pass *pass, const struct unit_bases *unit, Dwarf_Die die,
                  struct address_ranges *out)
{
    Dwarf_Addr low;
    Dwarf_Addr high;
    Dwarf_Half form;
    enum Dwarf_Form_Class form_class;
    uint64_t offset;
    out->list.count = 0;
    if (dwarf_pass_got(pass, dwarf_highpc_b(die, &high, &form, &form_class, &pass->cause)) &&
        dwarf_pass_got(pass, dwarf_lowpc(die, &low, &pass->cause))) {
        add_range(out, low, form_class == DW_FORM_CLASS_CONSTANT ? low + high : high);
    } else if (entry_number(pass, die, DW_AT_ranges, &offset)) {
        read_list(&(struct list_reader){.pass = pass, .unit = unit, .base = unit->code, .out = out},
                  die, offset);
    }
}
