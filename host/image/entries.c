/* Reads single entries of .debug_info. */
#include <string.h>

#include "image/debug_data.h"

#define LONGEST_ORIGIN_CHAIN 8U

static Dwarf_Attribute attribute_of(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name)
{
    Dwarf_Attribute attribute = NULL;
    return dwarf_pass_got(pass, dwarf_attr(die, name, &attribute, &pass->cause)) ? attribute : NULL;
}

const char *entry_string(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name)
{
    char *text = NULL;
    Dwarf_Attribute attribute = attribute_of(pass, die, name);
    if (attribute == NULL) {
        return NULL;
    }
    bool got = dwarf_pass_got(pass, dwarf_formstring(attribute, &text, &pass->cause));
    dwarf_dealloc_attribute(attribute);
    return got ? text : NULL;
}

bool entry_number(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name, uint64_t *value)
{
    Dwarf_Half form = 0;
    Dwarf_Attribute attribute = attribute_of(pass, die, name);
    if (attribute == NULL) {
        return false;
    }
    dwarf_pass_got(pass, dwarf_whatform(attribute, &form, &pass->cause));

    Dwarf_Unsigned number = 0;
    Dwarf_Signed signed_number = 0;
    int result;
    if (form == DW_FORM_sec_offset) {
        result = dwarf_global_formref(attribute, &number, &pass->cause);
    } else if (form == DW_FORM_implicit_const || form == DW_FORM_sdata) {
        result = dwarf_formsdata(attribute, &signed_number, &pass->cause);
        number = (Dwarf_Unsigned)signed_number;
    } else {
        result = dwarf_formudata(attribute, &number, &pass->cause);
    }
    dwarf_dealloc_attribute(attribute);
    *value = number;
    return dwarf_pass_got(pass, result);
}

Dwarf_Half entry_form(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name)
{
    Dwarf_Half form = 0;
    Dwarf_Attribute attribute = attribute_of(pass, die, name);
    if (attribute != NULL) {
        dwarf_pass_got(pass, dwarf_whatform(attribute, &form, &pass->cause));
        dwarf_dealloc_attribute(attribute);
    }
    return form;
}

bool entry_reference(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name, Dwarf_Off *offset)
{
    Dwarf_Attribute attribute = attribute_of(pass, die, name);
    if (attribute == NULL) {
        return false;
    }
    bool got = dwarf_pass_got(pass, dwarf_global_formref(attribute, offset, &pass->cause));
    dwarf_dealloc_attribute(attribute);
    return got;
}

/* Moves along the entries that describe one function, from `first`, and releases `at`. */
static Dwarf_Die next_description(struct dwarf_pass *pass, Dwarf_Die first, Dwarf_Die at,
                                  bool wanted)
{
    Dwarf_Off offset;
    Dwarf_Die next = NULL;
    bool found =
        wanted &&
        (entry_reference(pass, at, DW_AT_abstract_origin, &offset) ||
         entry_reference(pass, at, DW_AT_specification, &offset)) &&
        dwarf_pass_got(pass, dwarf_offdie_b(pass->dwarf, offset, true, &next, &pass->cause));
    if (at != first) {
        dwarf_dealloc_die(at);
    }
    return found ? next : NULL;
}

const char *entry_function_name(struct dwarf_pass *pass, Dwarf_Die die)
{
    const char *mangled = NULL;
    const char *plain = NULL;
    Dwarf_Die at = die;
    for (unsigned hops = 0; at != NULL; hops++) {
        mangled = entry_string(pass, at, DW_AT_linkage_name);
        mangled = mangled != NULL ? mangled : entry_string(pass, at, DW_AT_MIPS_linkage_name);
        plain = plain != NULL ? plain : entry_string(pass, at, DW_AT_name);
        at = next_description(pass, die, at, mangled == NULL && hops < LONGEST_ORIGIN_CHAIN);
    }
    return mangled != NULL ? mangled : plain;
}

uint32_t entry_first_line(struct dwarf_pass *pass, Dwarf_Die die)
{
    uint64_t line = 0;
    Dwarf_Die at = die;
    for (unsigned hops = 0; at != NULL; hops++) {
        bool given = entry_number(pass, at, DW_AT_decl_line, &line);
        at = next_description(pass, die, at, !given && hops < LONGEST_ORIGIN_CHAIN);
    }
    return (uint32_t)line;
}

Dwarf_Die entry_next_child(struct dwarf_pass *pass, Dwarf_Die parent, Dwarf_Die child)
{
    Dwarf_Die next = NULL;
    bool got = !pass->failed &&
               dwarf_pass_got(pass, child == NULL ? dwarf_child(parent, &next, &pass->cause)
                                                  : dwarf_siblingof_b(pass->dwarf, child, true,
                                                                      &next, &pass->cause));
    if (child != NULL) {
        dwarf_dealloc_die(child);
    }
    if (!got) {
        return NULL;
    }

    /* A walk only ever moves on, so no damage can make it loop. */
    Dwarf_Off offset = 0;
    dwarf_pass_got(pass, dwarf_dieoffset(next, &offset, &pass->cause));
    if (offset <= pass->offset) {
        dwarf_pass_fail(pass, "an entry's sibling lies before it");
        dwarf_dealloc_die(next);
        return NULL;
    }
    pass->offset = offset;
    return next;
}

bool code_was_kept(const struct image *image, uint64_t start, uint64_t end)
{
    if (start >= end) {
        return false;
    }
    if (start > 1) {
        const struct section *section = section_at(image, start);
        return image_function_at(image, start) != NO_INDEX ||
               (section != NULL && (section->flags & SECTION_EXECUTABLE));
    }
    uint32_t last = image_function_at(image, end - 1);
    return start == 0 && image_function_at(image, 0) != NO_INDEX && last != NO_INDEX &&
           image->functions.items[last].address + image->functions.items[last].size == end;
}

bool entry_names_first_function(struct dwarf_pass *pass, Dwarf_Die die)
{
    const char *name = entry_function_name(pass, die);
    const char *symbol = pass->image->functions.items[0].name;
    size_t length = name_stem_length(symbol);

    /* A static C++ function may be described by its plain name alone. */
    return name != NULL && ((strlen(name) == length && strncmp(name, symbol, length) == 0) ||
                            (strncmp(symbol, "_Z", 2) == 0 && strstr(symbol, name) != NULL));
}
