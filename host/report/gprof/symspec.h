/* gprof's way to choose code: FUNCTION, FILE.c, LINE, FILE:FUNCTION, FILE:LINE, FILE: or :FUNCTION.
 */
#ifndef REPORT_GPROF_SYMSPEC_H
#define REPORT_GPROF_SYMSPEC_H

#include "analysis/profile.h"

struct symspec {
    char *text;     /* as typed */
    char *file;     /* NULL for any, as is `function` */
    char *function; /* mangled or not; a C++ name may leave out its parameters */
    uint32_t line;  /* 0 for any */
};

struct symspec_list {
    struct symspec *items;
    size_t count;
    size_t capacity;
};

/* With nothing in `only`, all but `except`. `only` wins where both match. */
struct symspec_filter {
    struct symspec_list only;
    struct symspec_list except;
};

/* Any text is a symspec. */
void symspec_add(struct symspec_list *list, const char *text, size_t length);
void symspec_list_free(struct symspec_list *list);

/* If so, call gprof_load_places before anything is matched. */
bool symspec_needs_lines(const struct symspec_list *list);

bool symspec_matches(const struct symspec *spec, const struct image *image,
                     const struct profile_row *row);
bool symspec_any_matches(const struct symspec_list *list, const struct image *image,
                         const struct profile_row *row);
bool symspec_passes(const struct symspec_filter *filter, const struct image *image,
                    const struct profile_row *row);

#endif
