#include "report/gprof/symspec.h"

#include <string.h>

#include "base/memory.h"
#include "report/places.h"

/* The last colon that is neither half of "::", nor a drive's as in C:/src, nor in braces as in
 * Rust's {shim:vtable#0}. */
static const char *find_separator(const char *text)
{
    const char *found = NULL;
    for (const char *c = text; *c != '\0' && *c != '{'; c++) {
        if (c[0] == ':' && c[1] == ':') {
            c++;
        } else if (c[0] == ':' && c[1] != '/' && c[1] != '\\') {
            found = c;
        }
    }
    return found;
}

/* A dot makes it a file, unless it is in the name of a C++ or Rust function. */
static bool names_file(const char *text)
{
    return strchr(text, '.') != NULL && strstr(text, "...") == NULL && strstr(text, "::") == NULL &&
           strncmp(text, "_ZN", strlen("_ZN")) != 0;
}

static void set_function_or_line(struct symspec *spec, const char *text)
{
    if (text[strspn(text, "0123456789")] != '\0') {
        spec->function = string_copy(text);
    } else {
        unsigned long long line = strtoull(text, NULL, 10);
        spec->line = (uint32_t)MIN(line, UINT32_MAX);
    }
}

static void set_file(struct symspec *spec, size_t length)
{
    spec->file = length > 0 ? string_copy_length(spec->text, length) : NULL;
    for (size_t i = 0; i < length; i++) {
        if (spec->file[i] == '\\') {
            spec->file[i] = '/';
        }
    }
}

void symspec_add(struct symspec_list *list, const char *text, size_t length)
{
    struct symspec spec = {.text = string_copy_length(text, length)};
    const char *separator = find_separator(spec.text);
    if (separator != NULL) {
        set_file(&spec, (size_t)(separator - spec.text));
        set_function_or_line(&spec, separator + 1);
    } else if (names_file(spec.text)) {
        set_file(&spec, strlen(spec.text));
    } else {
        set_function_or_line(&spec, spec.text);
    }
    VECTOR_PUSH(*list, spec);
}

void symspec_list_free(struct symspec_list *list)
{
    VECTOR_FOR_EACH (struct symspec, spec, *list) {
        free(spec->text);
        free(spec->file);
        free(spec->function);
    }
    VECTOR_FREE(*list);
}

bool symspec_needs_lines(const struct symspec_list *list)
{
    bool needs = false;
    VECTOR_FOR_EACH (const struct symspec, spec, *list) {
        needs |= spec->file != NULL || spec->line != 0;
    }
    return needs;
}

/* Whether `tail` is the whole path, or its last components. */
static bool path_ends_in(const char *path, const char *tail)
{
    size_t length = strlen(path);
    size_t tail_length = strlen(tail);
    return length >= tail_length && strcmp(path + length - tail_length, tail) == 0 &&
           (length == tail_length || path[length - tail_length - 1] == '/');
}

static bool has_name(const struct profile_row *row, const char *name)
{
    size_t length = strlen(name);
    for (const char *part = row->name; part != NULL;) {
        if (strncmp(part, name, length) == 0) {
            const char *rest = part + length;
            if (*rest == '\0' || *rest == '(' || strncmp(rest, " (", 2) == 0 ||
                strncmp(rest, "::<", 3) == 0 ||
                strncmp(rest, PROFILE_NAME_JOINT, strlen(PROFILE_NAME_JOINT)) == 0) {
                return true;
            }
        }
        part = row->kind == PROFILE_FUNCTION ? strstr(part, PROFILE_NAME_JOINT) : NULL;
        part = part != NULL ? part + strlen(PROFILE_NAME_JOINT) : NULL;
    }
    return row->symbol != NULL && strcmp(row->symbol, name) == 0;
}

bool symspec_matches(const struct symspec *spec, const struct image *image,
                     const struct profile_row *row)
{
    if (spec->function != NULL && !has_name(row, spec->function)) {
        return false;
    }
    if (spec->file == NULL && spec->line == 0) {
        return true;
    }
    struct place place = place_of_row(image, row);
    return place.path != NULL && (spec->line == 0 || spec->line == place.line) &&
           (spec->file == NULL || path_ends_in(place.path, spec->file));
}

bool symspec_any_matches(const struct symspec_list *list, const struct image *image,
                         const struct profile_row *row)
{
    VECTOR_FOR_EACH (const struct symspec, spec, *list) {
        if (symspec_matches(spec, image, row)) {
            return true;
        }
    }
    return false;
}

bool symspec_passes(const struct symspec_filter *filter, const struct image *image,
                    const struct profile_row *row)
{
    return filter->only.count > 0 ? symspec_any_matches(&filter->only, image, row)
                                  : !symspec_any_matches(&filter->except, image, row);
}
