/* C++ and Rust names as the source has them, from GNU libiberty. */
#include <setjmp.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own, which is not every system's */
#include <demangle.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "image/internal.h"

/* A mangled name can refer back to its own parts, and so stand for gigabytes. One that grows past
 * this is shown as it is. */
#define MOST_BYTES(mangled_length) (4096 + 32 * (mangled_length))

struct printer {
    struct buffer text;
    size_t most_bytes;
    jmp_buf too_long; /* a demangler has no other way to be stopped */
};

static void print(const char *part, size_t length, void *context)
{
    struct printer *printer = context;
    if (printer->text.size + length > printer->most_bytes) {
        longjmp(printer->too_long, 1);
    }
    buffer_append(&printer->text, part, length);
}

/* Rust's hashes, which change from build to build, are left out. */
static bool print_name(struct printer *printer, const char *name)
{
    if (setjmp(printer->too_long) != 0) {
        return false;
    }
    return name_is_rust(name) ? rust_demangle_callback(name, 0, print, printer)
                              : cplus_demangle_v3_callback(name, DMGL_PARAMS, print, printer);
}

char *image_source_name(const char *symbol, bool demangle)
{
    char *name = string_copy_length(symbol, name_stem_length(symbol));
    if (!demangle || (strncmp(name, "_Z", 2) != 0 && !name_is_rust(name))) {
        return name;
    }
    struct printer printer = {.most_bytes = MOST_BYTES(strlen(name))};
    if (print_name(&printer, name) && printer.text.size > 0) {
        free(name);
        name = string_copy_length((const char *)printer.text.data, printer.text.size);
    }
    buffer_free(&printer.text);
    return name;
}
