#include <string.h>

#include "base/memory.h"
#include "image/internal.h"

/* From the C++ ABI, which has no header for C. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

char *image_source_name(const char *symbol, bool demangle)
{
    char *name = string_copy_length(symbol, name_stem_length(symbol));

    /* The demangler also takes types, and would turn "f" into "float". */
    if (demangle && strncmp(name, "_Z", 2) == 0) {
        int status;
        char *plain = __cxa_demangle(name, NULL, NULL, &status);
        if (plain != NULL) {
            free(name);
            return plain;
        }
    }
    return name;
}
