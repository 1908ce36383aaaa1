/* Errors are values. A function that can fail returns false (or NULL) and fills one of these. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>
#include <stdio.h>

#ifdef __MINGW32__
#define PRINTF_LIKE(format_index)                                                                  \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

struct error {
    char message[1024];
};

/* All return false, so that a caller can write `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Adds to the end of the message. */
bool error_append(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts "<context>: " before the message. */
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
