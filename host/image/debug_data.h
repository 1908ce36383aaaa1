/* libdwarf, for the files of this folder alone. What differs between its 2021 and its 2.x
 * interface is in debug_data.c. */
#ifndef IMAGE_DEBUG_DATA_H
#define IMAGE_DEBUG_DATA_H

#include <dwarf.h>
#include <libdwarf.h>

#include "base/string_map.h"
#include "image/internal.h"
#include "image/source.h"

struct compilation_unit {
    Dwarf_Off die;
    uint32_t first_file; /* in `unit_files`, for the unit's file number 0 */
    uint32_t file_count;
};

/* The code that one sequence of a line table covers. */
struct line_sequence {
    uint64_t start;
    uint64_t end;
    bool whole_object; /* its producer is known to put all of a file's code in one section */
};

struct described_function {
    char *name;
    uint32_t first_line;
};

/* One copy of a function inside another. */
struct inlined_call {
    uint32_t function; /* in `functions` */
    uint32_t parent;   /* NO_INDEX in the real function */
    uint32_t file;     /* of the call */
    uint32_t line;
    uint32_t discriminator;
};

/* A stretch of a real function's code. */
struct function_body {
    uint64_t start;
    uint64_t end;
    uint32_t function; /* in `functions` */
};

/* Holds from `address` up to the next one's. */
struct discriminator_run {
    uint64_t address;
    uint32_t discriminator;
};

/* Holds from `address` up to the next one's. */
struct inlined_run {
    uint64_t address;
    uint32_t call; /* the innermost, or NO_INDEX */
};

struct source_map {
    bool lines_loaded;
    bool inlines_loaded;
    bool damaged; /* `failure` says how, for the first place */
    bool warned;
    void (*warn)(const char *format, ...) PRINTF_LIKE(1); /* NULL unless damage is forgiven */
    struct error failure;

    VECTOR(struct compilation_unit) units;
    VECTOR(uint32_t) unit_files;
    VECTOR(char *) paths;
    struct string_map path_index;
    VECTOR(struct image_line) lines;
    VECTOR(struct line_sequence) sequences;
    VECTOR(struct discriminator_run) discriminators;
    VECTOR(struct described_function) functions;
    VECTOR(struct function_body) bodies;
    VECTOR(struct inlined_call) calls;
    VECTOR(struct inlined_run) runs;
};

/* The state of one pass over the debug data. A failure sticks until the next unit. */
struct dwarf_pass {
    const struct image *image;
    struct source_map *map;
    struct debug_data *data;
    Dwarf_Debug dwarf;
    Dwarf_Error cause;
    const char *section; /* these two say where the pass is */
    uint64_t offset;
    bool failed;
};

struct source_map *source_map_of(const struct image *image);

/* The result of a load: false for damage that is not forgiven. */
bool source_map_verdict(struct source_map *map, struct error *error);

/* False if the image has no debug data, or the pass has failed. End it either way: that frees the
 * sections, which are often most of the file, and every string that libdwarf gave. */
bool dwarf_pass_start(struct dwarf_pass *pass, const struct image *image);
void dwarf_pass_end(struct dwarf_pass *pass);

/* Whether a call of libdwarf gave a value. An error fails the pass. */
bool dwarf_pass_got(struct dwarf_pass *pass, int result);
void dwarf_pass_fail(struct dwarf_pass *pass, const char *reason);

/* Empty if there is no such section. */
struct cursor dwarf_pass_section(struct dwarf_pass *pass, const char *name);

/* Attributes of an entry: NULL or false where it has none. */
const char *entry_string(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name);
bool entry_number(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name, uint64_t *value);
bool entry_reference(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name, Dwarf_Off *offset);

/* 0 where the entry has no such attribute. */
Dwarf_Half entry_form(struct dwarf_pass *pass, Dwarf_Die die, Dwarf_Half name);

/* What a unit's addresses and lists are relative to. */
struct unit_bases {
    Dwarf_Addr code;
    uint64_t address_table;
    uint64_t list_table;
    Dwarf_Half version;
    Dwarf_Half offset_size;
    Dwarf_Half address_size;
};

struct address_ranges {
    VECTOR(struct image_range) list;
    size_t items_read; /* for all entries so far */
};

struct unit_bases unit_bases_of(struct dwarf_pass *pass, Dwarf_Die unit);

/* Replaces the list with the code that the entry covers. */
void entry_ranges(struct dwarf_pass *pass, const struct unit_bases *unit, Dwarf_Die die,
                  struct address_ranges *out);

/* The name of a function, mangled if there is such a name, from wherever it is declared. */
const char *entry_function_name(struct dwarf_pass *pass, Dwarf_Die die);

/* The line of its definition, likewise; 0 if none is given. */
uint32_t entry_first_line(struct dwarf_pass *pass, Dwarf_Die die);

/* The next child of `parent`, or the first if `child` is NULL. Releases `child`. */
Dwarf_Die entry_next_child(struct dwarf_pass *pass, Dwarf_Die parent, Dwarf_Die child);

/* The linker leaves the debug data of code that it discarded at address 0, where there may be real
 * code too. Whether a range can be real: at 0, only if it fits the functions there. */
bool code_was_kept(const struct image *image, uint64_t start, uint64_t end);

/* Whether a subprogram is the function at address 0, by its name. */
bool entry_names_first_function(struct dwarf_pass *pass, Dwarf_Die die);

/* Joins a path to the folder that it is relative to, with forward slashes and no "." or "..". */
char *path_resolve(const char *folder, const char *path);

#endif
