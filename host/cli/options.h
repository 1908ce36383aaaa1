/* Command lines in GNU's style, parsed and explained from one table. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stddef.h>

#include "base/error.h"

enum option_value {
    OPTION_NO_VALUE,
    OPTION_NEEDS_VALUE,    /* -o FILE, -oFILE, --output FILE, --output=FILE */
    OPTION_MAY_HAVE_VALUE, /* -pNAME, --flat-profile=NAME: never the next word */
};

struct option_row {
    int key;          /* the short option's letter, or OPTION_FIRST_LONG and up if it has none */
    const char *name; /* without the dashes; may be NULL if there is a letter */
    enum option_value takes;
    const char *value_name;
    const char *help;
};

enum {
    OPTION_END,     /* no more words */
    OPTION_OPERAND, /* `value` is a word that is no option; all words after "--" are such */
    OPTION_BAD,     /* see the error */
    OPTION_FIRST_LONG = 256,
};

struct option_parser {
    const struct option_row *rows;
    size_t row_count;
    char *const *words; /* those not yet read, up to a NULL: start with argv + 1 */

    const char *value;  /* of the last option or operand, or NULL */
    bool after_dashes;  /* "--" has been passed */
    const char *bundle; /* the rest of a word such as -bpq */
};

/* The next option's key, or one of the constants. A long name may be cut to a unique prefix. */
int option_next(struct option_parser *parser, struct error *error);

/* One line for each row. */
void option_print_help(const struct option_row *rows, size_t row_count, FILE *out);

#endif
