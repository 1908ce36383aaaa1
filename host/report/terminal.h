/* Tables and paragraphs that fit the terminal. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include "base/vector.h"
#include "report/format.h"
#include "report/text.h"

enum terminal_style {
    STYLE_PLAIN,
    STYLE_HEADING,
    STYLE_FAINT,
    STYLE_NOTABLE,
    STYLE_BAD,
    STYLE_GOOD,
};

#define NOTABLE_SHARE 0.1 /* from which a row stands out */

/* Holds until the next call. Does nothing without colour. */
void terminal_style(struct buffer *out, const struct report_options *options,
                    enum terminal_style style);

/* Writes `label` padded to `indent` columns, and then `text`, wrapped under itself. */
void terminal_paragraph(struct buffer *out, const struct report_options *options, const char *label,
                        size_t indent, const char *text);

#define TABLE_MAX_COLUMNS 10

/* Columns of figures, aligned right, and a last one of names. */
struct table_column {
    const char *heading;
    bool optional; /* left out, last first, where names would have too little room */
};

struct table_row {
    size_t figures; /* offset in the table's `figures`, where each ends in a NUL */
    const char *name;
    size_t indent;
    enum terminal_style style;
};

/* Set `columns` and `column_count`, and zero the rest. */
struct table {
    const struct table_column *columns;
    size_t column_count;
    size_t widths[TABLE_MAX_COLUMNS];
    size_t next_column;
    struct buffer figures;
    VECTOR(struct table_row) rows;
};

/* Starts a row. `name` must outlive the table. */
void table_add_row(struct table *table, const char *name, size_t indent, enum terminal_style style);

/* Fills the row's next column with ASCII. */
void table_add_figure(struct table *table, const char *figure);

/* Writes the table and releases it. */
void table_write(struct buffer *out, struct table *table, const struct report_options *options);
void table_free(struct table *table);

/* For a table in Markdown or HTML, where the name comes first. */
struct table_markup {
    const char *row_start;
    const char *between;
    const char *row_end;
    void (*put_name)(struct buffer *out, const char *name);
};

/* Returns how many columns of figures there are. */
size_t table_put_headings(struct buffer *out, const struct table *table,
                          const struct table_markup *markup);
void table_put_row(struct buffer *out, const struct table *table, size_t row,
                   const struct table_markup *markup);

#endif
