#include "os/installed.h"

#include <string.h>

#include "base/memory.h"
#include "os/loop.h"

char *installed_path(const char *relative)
{
    char program[4096] = "";
    size_t size = sizeof program;
    size = uv_exepath(program, &size) == 0 ? size : 0;
    while (size > 0 && strchr("/\\", program[size - 1]) == NULL) {
        size--;
    }
    return string_format("%.*s%s", (int)size, program, relative);
}
