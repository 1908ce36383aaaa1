#include "report/gprof/nm_list.h"

#include <string.h>

#include "os/file.h"
#include "report/source_text.h"

#define BLANKS " \t"
#define HEX_DIGITS "0123456789abcdefABCDEF"

/* Cuts the name off in place. What /proc/kallsyms adds after a tab is no part of it. */
static bool parse_symbol(char *text, struct nm_function *function)
{
    size_t digits = strspn(text, HEX_DIGITS);
    char *next = text + digits + strspn(text + digits, BLANKS);
    if (digits == 0 || next == text + digits) {
        return false;
    }
    if (strspn(next, HEX_DIGITS) == digits && digits > 1) {
        next += digits + strspn(next + digits, BLANKS);
    }
    if (*next == '\0' || strchr("TtWw", *next) == NULL || strspn(next + 1, BLANKS) == 0) {
        return false;
    }
    char *name = next + 1 + strspn(next + 1, BLANKS);
    size_t length = strcspn(name, "\t");
    while (length > 0 && name[length - 1] == ' ') {
        length--;
    }
    name[length] = '\0';
    *function = (struct nm_function){NULL, name, strtoull(text, NULL, 16), *next == 't'};
    return *name != '\0' && *name != '$';
}

static bool parse_line(char *line, struct nm_function *function)
{
    if (parse_symbol(line, function)) {
        return true;
    }
    for (char *colon = strchr(line, ':'); colon != NULL; colon = strchr(colon + 1, ':')) {
        if (parse_symbol(colon + 1, function)) {
            *colon = '\0';
            function->object = line;
            return true;
        }
    }
    return false;
}

void nm_list_parse(struct nm_list *list)
{
    size_t at = source_mark_length((const char *)list->text.data, list->text.size);
    while (at < list->text.size) {
        char *line = (char *)list->text.data + at;
        size_t length = strcspn(line, "\r\n");
        line[length] = '\0';
        at += length + 1;
        struct nm_function function;
        if (parse_line(line + strspn(line, BLANKS), &function)) {
            VECTOR_PUSH(list->functions, function);
        }
    }
}

bool nm_list_read(const char *path, struct nm_list *list, struct error *error)
{
    if (!file_read(path, NM_LIST_MAX_BYTES, &list->text, error)) {
        return false;
    }
    nm_list_parse(list);
    return list->functions.count > 0 ||
           error_set(error, "%s: no line names a function, as nm's \"08000100 T main\" does", path);
}

void nm_list_free(struct nm_list *list)
{
    buffer_free(&list->text);
    VECTOR_FREE(list->functions);
}
