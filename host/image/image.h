/* A linked program: its functions, symbols and loaded bytes. Sections are read from the file when
 * first needed and then kept, so every pointer given out lives as long as the image. Not for use
 * from two threads. Code addresses never carry the Thumb bit. */
#ifndef IMAGE_IMAGE_H
#define IMAGE_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/index_map.h"

#define IMAGE_MAX_BYTES 0x7fffffffU /* of the file, and of a section once it is unpacked */

enum image_machine {
    IMAGE_OTHER_MACHINE,
    IMAGE_ARM,
    IMAGE_RISCV,
    IMAGE_X86, /* 32 or 64 bits */
    IMAGE_AARCH64,
};

struct image_range {
    uint64_t start;
    uint64_t end; /* past the last byte */
};

struct image_facts {
    const char *path;
    enum image_machine machine;
    unsigned address_bytes; /* 4 or 8 */
    bool big_endian;
    bool cortex_m;
    bool is_firmware; /* its CPU is one that the runtime runs on */
    bool has_debug_info;
    uint32_t elf_flags;
    uint64_t entry;
    uint64_t reset; /* where a Cortex-M's vector table starts the firmware; or else `entry` */
    const struct image_range *code; /* sorted and disjoint; sections that touch are joined */
    size_t code_count;
    const struct image_range *ram; /* what is writable, likewise */
    size_t ram_count;
};

enum image_function_flag {
    IMAGE_FUNCTION_LOCAL = 1,
    IMAGE_FUNCTION_THUMB = 2,
    IMAGE_FUNCTION_RUNTIME = 4,      /* part of a profiler, by its name */
    IMAGE_FUNCTION_VENEER = 8,       /* a jump that the linker added */
    IMAGE_FUNCTION_CALL_HOOK = 16,   /* what -pg calls, or a veneer to it */
    IMAGE_FUNCTION_TIMING_HOOK = 32, /* what -finstrument-functions calls, likewise */
};

/* A stretch of code under one name. Of aliases, the strongest stands. */
struct image_function {
    uint64_t address;
    uint64_t size;    /* never 0; a symbol without a size reaches to the next function */
    const char *name; /* as in the symbol table */
    const char *file; /* for a local symbol, the file that the symbol table gives; or NULL */
    uint32_t source;  /* its own index; for a clone such as f.part.0, the one that stands for f */
    uint32_t flags;
};

struct image_symbol {
    uint64_t address;
    uint64_t size;
};

struct image;

/* Errors name the file. A file without a symbol table opens, and has no functions. */
struct image *image_open(const char *path, struct error *error);

/* `data` must outlive the image. `name` is for messages. */
struct image *image_open_memory(const char *name, const void *data, size_t size,
                                struct error *error);
void image_close(struct image *image);

const struct image_facts *image_facts(const struct image *image);

/* Whether the program begins at this address: the ELF's entry point or the reset handler. */
bool image_starts_at(const struct image *image, uint64_t address);

/* Where a pointer to code points: without the Thumb bit. */
uint64_t image_code_address(const struct image *image, uint64_t pointer);

/* Fails, saying what to do, if the file was stripped of its symbols. */
bool image_require_functions(const struct image *image, struct error *error);

/* Sorted by address and disjoint. */
const struct image_function *image_functions(const struct image *image, size_t *count);

/* The index of the function that holds the address, or NO_INDEX. */
uint32_t image_function_at(const struct image *image, uint64_t address);

/* Puts another list in the place of the symbol table's functions. Only the address, the name (which
 * is copied) and IMAGE_FUNCTION_LOCAL are read. */
void image_replace_functions(struct image *image, const struct image_function *functions,
                             size_t count);

/* Any defined symbol; a global one wins. Each call is one pass over the symbol table. */
bool image_find_symbol(const struct image *image, const char *name, struct image_symbol *symbol);

/* Visits every defined symbol, mapping symbols such as $t too. */
void image_each_symbol(const struct image *image,
                       void (*visit)(void *context, const char *name, uint64_t value, bool in_code),
                       void *context);

/* The name of the variable that holds the address, or NULL. One pass, likewise. */
const char *image_variable_at(const struct image *image, uint64_t address);

/* Whether a variable or a mapping symbol says that the address holds no instruction. */
bool image_is_data(const struct image *image, uint64_t address);

/* What the file gives a run-time address. NULL or false unless one section holds all of it. */
const uint8_t *image_bytes(const struct image *image, uint64_t address, uint64_t size);
bool image_number(const struct image *image, uint64_t address, size_t width, uint64_t *value);
const char *image_string(const struct image *image, uint64_t address);
bool image_file_offset(const struct image *image, uint64_t address, uint64_t size,
                       uint64_t *offset);

/* The path of the ELF that holds the address, if that one was added by image_also; else NULL. */
const char *image_also_at(const struct image *image, uint64_t address);

/* The contents of a section by name; NULL if it is absent or compressed. `address` may be NULL. */
const uint8_t *image_section(const struct image *image, const char *name, size_t *size,
                             uint64_t *address);

/* Cortex-M: where the vector table is. */
bool image_vector_table(const struct image *image, uint64_t *address);

/* The function that the firmware's table of vectors gives for a handler, or NO_INDEX. `number` is a
 * context number of the runtime. `shared` says whether other vectors have that function too. */
uint32_t image_handler(const struct image *image, uint64_t number, bool *shared);

/* A hash of the loaded code and its addresses, so removing debug data keeps it. Never 0. */
uint64_t image_firmware_id(const struct image *image);

/* The name in the source: without a clone's suffix, and demangled if asked. The caller frees it. */
char *image_source_name(const char *symbol, bool demangle);

#endif
