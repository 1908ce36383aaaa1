/* Allocation that never returns NULL. Parsers check sizes against their input before they allocate.
 */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The command line installs a handler that reports and exits. Without one, the process aborts. */
void memory_on_exhaustion(void (*handler)(void));

/* Zeroed. Release with free(), as for everything here. */
void *memory_allocate(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);

char *string_copy(const char *text);
char *string_copy_length(const char *text, size_t length);
char *string_format(const char *format, ...) PRINTF_LIKE(1);

#endif
