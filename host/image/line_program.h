/* Runs one unit's program from .debug_line, versions 2 to 5. libdwarf can too, but it allocates a
 * record for each row, which takes ten times as long as the rest of a report. */
#ifndef IMAGE_LINE_PROGRAM_H
#define IMAGE_LINE_PROGRAM_H

#include "image/debug_data.h"

struct line_file {
    const char *name;   /* NULL for number 0 before DWARF 5 */
    const char *folder; /* relative to the compiler's own, unless it is a whole path */
};

struct line_row {
    uint64_t address;
    uint64_t file;
    uint32_t line;
    uint32_t discriminator;
    bool ends_sequence; /* then only the address counts */
};

struct line_program {
    struct dwarf_pass *pass;
    VECTOR(struct line_file) files;

    struct cursor code;
    size_t offset_size;
    uint8_t instruction_bytes;
    int line_base;
    uint8_t line_range;
    uint8_t opcode_base;
    const uint8_t *operand_counts;
    struct line_row row;
};

/* Damage fails the pass. Release `files` with VECTOR_FREE in either case. */
bool line_program_open(struct line_program *program, struct dwarf_pass *pass, uint64_t offset);

/* Moves `row` on. False at the end. */
bool line_program_next(struct line_program *program);

#endif
