#include "cli/options.h"

#include <string.h>

#define HELP_COLUMN 34

static int take_next_word(struct option_parser *parser, const struct option_row *row,
                          const char *dashes, const char *name, struct error *error)
{
    if (*parser->words == NULL) {
        error_set(error, "%s%s needs %s", dashes, name, row->value_name);
        return OPTION_BAD;
    }
    parser->value = *parser->words++;
    return row->key;
}

static int next_short(struct option_parser *parser, struct error *error)
{
    char name[2] = {*parser->bundle++};
    for (const struct option_row *row = parser->rows; row < parser->rows + parser->row_count;
         row++) {
        if (row->key != (unsigned char)name[0]) {
            continue;
        }
        if (row->takes != OPTION_NO_VALUE && *parser->bundle != '\0') {
            parser->value = parser->bundle;
            parser->bundle = NULL;
        } else if (row->takes == OPTION_NEEDS_VALUE) {
            return take_next_word(parser, row, "-", name, error);
        }
        return row->key;
    }
    error_set(error, "unknown option -%s", name);
    return OPTION_BAD;
}

static const struct option_row *find_long(const struct option_parser *parser, const char *name,
                                          size_t length, struct error *error)
{
    const struct option_row *found = NULL;
    const struct option_row *rival = NULL;
    for (const struct option_row *row = parser->rows; row < parser->rows + parser->row_count;
         row++) {
        if (row->name != NULL && strncmp(row->name, name, length) == 0) {
            if (row->name[length] == '\0') {
                return row;
            }
            rival = found;
            found = row;
        }
    }
    if (found == NULL) {
        error_set(error, "unknown option --%.*s", (int)length, name);
    } else if (rival != NULL) {
        error_set(error, "--%.*s could be --%s or --%s", (int)length, name, rival->name,
                  found->name);
    }
    return rival == NULL ? found : NULL;
}

static int next_long(struct option_parser *parser, const char *name, struct error *error)
{
    size_t length = strcspn(name, "=");
    const struct option_row *row = find_long(parser, name, length, error);
    if (row == NULL) {
        return OPTION_BAD;
    }
    if (name[length] == '\0') {
        return row->takes == OPTION_NEEDS_VALUE
                   ? take_next_word(parser, row, "--", row->name, error)
                   : row->key;
    }
    if (row->takes == OPTION_NO_VALUE) {
        error_set(error, "--%s takes no value", row->name);
        return OPTION_BAD;
    }
    parser->value = name + length + 1;
    return row->key;
}

int option_next(struct option_parser *parser, struct error *error)
{
    parser->value = NULL;
    if (parser->bundle != NULL && *parser->bundle != '\0') {
        return next_short(parser, error);
    }
    if (!parser->after_dashes && *parser->words != NULL && strcmp(*parser->words, "--") == 0) {
        parser->after_dashes = true;
        parser->words++;
    }
    if (*parser->words == NULL) {
        return OPTION_END;
    }
    const char *word = *parser->words++;
    if (parser->after_dashes || word[0] != '-' || word[1] == '\0') {
        parser->value = word;
        return OPTION_OPERAND;
    }
    if (word[1] == '-') {
        return next_long(parser, word + 2, error);
    }
    parser->bundle = word + 1;
    return next_short(parser, error);
}

void option_print_help(const struct option_row *rows, size_t row_count, FILE *out)
{
    for (const struct option_row *row = rows; row < rows + row_count; row++) {
        bool has_letter = row->key < OPTION_FIRST_LONG;
        int width = has_letter ? fprintf(out, "  -%c", row->key) : fprintf(out, "    ");
        if (row->name != NULL) {
            width += fprintf(out, "%s --%s", has_letter ? "," : " ", row->name);
        }
        if (row->takes == OPTION_NEEDS_VALUE) {
            width += fprintf(out, " %s", row->value_name);
        } else if (row->takes == OPTION_MAY_HAVE_VALUE) {
            width += fprintf(out, "[%s%s]", row->name != NULL ? "=" : "", row->value_name);
        }
        fprintf(out, "%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", row->help);
    }
}
