#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

static void *checked(void *block)
{
    if (block == NULL) {
        if (exhaustion_handler != NULL) {
            exhaustion_handler();
        }
        abort();
    }
    return block;
}

void *memory_allocate(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), size));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return checked(count > SIZE_MAX / size ? NULL : realloc(block, MAX(count, 1) * size));
}

char *string_copy(const char *text)
{
    return string_copy_length(text, strlen(text));
}

char *string_copy_length(const char *text, size_t length)
{
    return memcpy(memory_allocate(length + 1, 1), text, length);
}

char *string_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = memory_allocate(size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
