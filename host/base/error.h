/* Errors are values. A function that can fail returns false (or NULL) and fills one of these. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>
#include <stdio.h>

#ifdef __MINGW32__
#define PRINTF_STYLE gnu_printf
#else
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(index) __attribute__((format(PRINTF_STYLE, index, (index) + 1)))
#define PRINTF_LIST(index) __attribute__((format(PRINTF_STYLE, index, 0))) /* with a va_list */

/* Code branches on these, and never on a message. A cause gets one once a caller acts on it. */
enum error_code {
    ERROR_OTHER,
    ERROR_NOT_STARTED,     /* the runtime's control block is blank */
    ERROR_OTHER_PULL,      /* another gmonpull has the target, so it must be left alone */
    ERROR_NOT_SAVED,       /* a profile could not be written, so its source must not be erased */
    ERROR_UNKNOWN_MACHINE, /* QEMU has none of that name */
};

struct error {
    enum error_code code;
    char message[1024];
};

/* All return false, so that a caller can write `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* The same, with a code other than ERROR_OTHER. */
bool error_raise(struct error *error, enum error_code code, const char *format, ...) PRINTF_LIKE(3);

/* Adds to the end of the message. This and the next keep the code. */
bool error_append(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts "<context>: " before the message. */
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
