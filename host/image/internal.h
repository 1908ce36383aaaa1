/* What the files of this folder share. */
#ifndef IMAGE_INTERNAL_H
#define IMAGE_INTERNAL_H

#include "base/cursor.h"
#include "base/vector.h"
#include "image/arch/arch.h"
#include "image/image.h"

enum {
    SECTION_SYMBOLS = 2,
    SECTION_STRINGS = 3,
    SECTION_NO_BITS = 8,
};

enum {
    SECTION_WRITABLE = 1,
    SECTION_ALLOCATED = 2,
    SECTION_EXECUTABLE = 4,
    SECTION_COMPRESSED = 0x800,
};

struct section {
    const char *name;
    uint32_t type;
    uint32_t link;
    uint64_t flags;
    uint64_t address;
    uint64_t offset;
    uint64_t stored_size;
    uint64_t size; /* in memory; for a compressed section, once it has been unpacked */
    uint8_t *data; /* NULL until it is read; a NUL follows the last byte */
};

/* A section with bytes at a run-time address. */
struct placement {
    uint64_t address;
    struct section *section;
    const struct image *other; /* the ELF that it is from, if that was added; else NULL */
};

enum symbol_type {
    SYMBOL_LABEL,
    SYMBOL_VARIABLE,
    SYMBOL_FUNCTION,
    SYMBOL_FILE = 4,
    SYMBOL_RESOLVED_FUNCTION = 10,
};

enum symbol_binding {
    SYMBOL_LOCAL,
    SYMBOL_GLOBAL,
    SYMBOL_WEAK
};

struct symbol {
    const char *name;
    uint64_t address;
    uint64_t size;
    const struct section *section; /* NULL if it lies in none */
    uint8_t type;
    uint8_t binding;
    bool defined;
    bool absolute;
    bool thumb;
};

enum code_mode {
    CODE_PLAIN,
    CODE_THUMB,
    CODE_DATA
};

/* From a mapping symbol: what follows the address. */
struct mode_change {
    uint64_t address;
    uint32_t mode;
};

/* Code of one instruction set, or data, within a function. */
struct code_run {
    uint64_t end;
    enum code_mode mode;
    const struct instruction_set *set; /* NULL for data, and for a machine that is not known */
};

/* Released through a pointer, so that a tool that reads no debug data links without libdwarf. */
struct debug_state {
    struct source_map *source;
    void (*release)(struct debug_state *state);
};

struct image {
    struct image_facts facts;
    const struct architecture *architecture;
    FILE *file; /* or else */
    const uint8_t *memory;
    uint64_t file_size;
    uint64_t segments_offset;
    uint16_t segment_count;

    VECTOR(struct section) sections;
    VECTOR(struct placement) placements; /* by address */
    VECTOR(struct image_range) code;
    VECTOR(struct image_range) ram;

    const struct section *symbol_table;
    const struct section *symbol_names;
    size_t symbol_count;

    VECTOR(struct image_function) functions;
    VECTOR(struct mode_change) mode_changes; /* by address */
    VECTOR(char *) replaced_names;
    VECTOR(struct image *) others; /* owned; see also.h */
    struct debug_state *debug;     /* filled on demand, even in a const image */
};

bool image_read(const struct image *image, uint64_t offset, void *into, size_t size,
                struct error *error);

/* Reads the section, if that is still to do. */
const uint8_t *section_load(const struct image *image, struct section *section,
                            struct error *error);
struct cursor section_cursor(const struct image *image, const struct section *section);
struct section *section_named(const struct image *image, const char *name);
struct section *section_at(const struct image *image, uint64_t address);

/* Also finds ".zdebug_info" for ".debug_info". */
const struct section *debug_section_named(const struct image *image, const char *name);
bool section_is_packed(const struct section *section);

/* Reads a copy of a section that has no `data` yet, and decompresses it if need be. */
bool section_unpack(const struct image *image, struct section *copy, struct error *error);

/* DWARF's numbers of any length. */
static inline uint64_t take_leb128(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    uint8_t byte = 0x80;
    unsigned shift = 0;
    for (; (byte & 0x80) && shift < 64; shift += 7) {
        byte = cursor_u8(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

/* Finds what is loaded where, and the ranges of code. */
void contents_survey(struct image *image);

bool symbols_open(struct image *image, struct error *error);
struct symbol symbol_read(const struct image *image, size_t index);

void functions_collect(struct image *image);
void functions_join_clones(struct image *image);
enum code_mode code_mode_at(const struct image *image, uint64_t address);
struct code_run code_run_at(const struct image *image, const struct image_function *function,
                            uint64_t address);

bool name_is_rust(const char *name);

/* The length of a symbol's name without what a compiler adds to that of a clone. */
size_t name_stem_length(const char *name);

/* IMAGE_FUNCTION_RUNTIME, IMAGE_FUNCTION_VENEER and the hooks' flags. */
uint32_t name_flags(const char *name);

#endif
