/* The table of report formats. A new format is one writer and one row in format.c. */
#ifndef REPORT_FORMAT_H
#define REPORT_FORMAT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"
#include "base/error.h"

struct budget;
struct gprof_options;
struct profile;
struct source_search;
struct stack_limit;

struct placement_options {
    uint64_t bytes;       /* of RAM; 0 if none was given */
    const char *link_map; /* NULL to look beside the ELF */
    bool as_script;
    void (*warn)(const char *format, ...) PRINTF_LIKE(1); /* for notes that a script cannot show */
};

struct report_options {
    size_t width; /* columns of the terminal; 0 when the output goes elsewhere: nothing is cut */
    bool colour;
    const struct source_search *sources; /* where source files are looked for */
    const struct gprof_options *gprof;   /* for the layouts in gprof/ */
    const struct budget *budgets;
    size_t budget_count;
    const struct stack_limit *stack_limits;
    size_t stack_limit_count;
    struct placement_options placement;

    /* May be NULL. Sends on and empties a report's buffer. */
    void (*drain)(void *destination, struct buffer *out);
    void *destination;
};

/* Call between the items of a long report, so that `out` stays small. `options` may be NULL. */
void report_drain(struct buffer *out, const struct report_options *options);

typedef bool report_writer(struct buffer *out, const struct profile *profile,
                           const struct report_options *options, struct error *error);

enum report_trait {
    REPORT_BINARY = 1,      /* must not go to a terminal */
    REPORT_NEEDS_LINES = 2, /* shows source lines or inlined functions, so DWARF must be read */
    REPORT_NEEDS_TIMELINES = 4,
};

struct report_format {
    const char *name;
    const char *description;
    const char *endings[3]; /* of the file names that choose this format */
    unsigned traits;
    report_writer *write;
};

/* The first is the default. */
extern const struct report_format report_formats[];
extern const size_t report_format_count;

/* NULL for an unknown name, with an error that lists the known ones. */
const struct report_format *report_format_named(const char *name, struct error *error);

/* The format that a file's name asks for, or NULL. */
const struct report_format *report_format_for_path(const char *path);

/* In any case of letters. A NULL ends the list early. */
bool report_path_ends_in(const char *path, const char *const *endings, size_t count);

#endif
