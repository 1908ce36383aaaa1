#include "report/terminal.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

#define COLUMN_GAP 2
#define NAME_COLUMNS_WANTED 24
#define NAME_COLUMNS_LEAST 8

void terminal_style(struct buffer *out, const struct report_options *options,
                    enum terminal_style style)
{
    static const char *const sequences[] = {
        [STYLE_PLAIN] = "\033[0m",    [STYLE_HEADING] = "\033[1m", [STYLE_FAINT] = "\033[2m",
        [STYLE_NOTABLE] = "\033[33m", [STYLE_BAD] = "\033[31m",    [STYLE_GOOD] = "\033[32m",
    };
    if (options->colour) {
        text_put_string(out, sequences[style]);
    }
}

/* A time keeps its unit on its line. */
static size_t word_length(const char *text)
{
    size_t length = strcspn(text, " ");
    const char *next = text + length + (text[length] == ' ');
    size_t prefix = *next != '\0' && strchr("mun", *next) != NULL;
    bool is_time = length > 0 && isdigit((unsigned char)text[length - 1]) && next[prefix] == 's' &&
                   !isalnum((unsigned char)next[prefix + 1]);
    return is_time ? length + 1 + strcspn(next, " ") : length;
}

void terminal_paragraph(struct buffer *out, const struct report_options *options, const char *label,
                        size_t indent, const char *text)
{
    if (*label != '\0') {
        terminal_style(out, options, STYLE_HEADING);
        text_put_string(out, label);
        terminal_style(out, options, STYLE_PLAIN);
    }
    text_put_repeated(out, ' ', indent - strlen(label));

    size_t room = options->width > indent ? options->width - indent : 0;
    size_t used = 0;
    struct buffer word = {0};
    while (*text != '\0') {
        size_t length = word_length(text);
        char *raw = string_copy_length(text, length);
        size_t columns = text_put_within(&word, raw, room);
        if (used > 0 && room > 0 && used + 1 + columns > room) {
            text_put_string(out, "\n");
            text_put_repeated(out, ' ', indent);
            used = 0;
        } else if (used > 0) {
            text_put_string(out, " ");
            used++;
        }
        buffer_append(out, word.data, word.size);
        used += columns;
        buffer_consume(&word, word.size);
        free(raw);
        text += length + (text[length] == ' ');
    }
    text_put_string(out, "\n");
    buffer_free(&word);
}

void table_add_row(struct table *table, const char *name, size_t indent, enum terminal_style style)
{
    VECTOR_PUSH(table->rows, (struct table_row){table->figures.size, name, indent, style});
    table->next_column = 0;
}

void table_add_figure(struct table *table, const char *figure)
{
    size_t length = strlen(figure);
    size_t *width = &table->widths[table->next_column++];
    *width = MAX(*width, length);
    buffer_append(&table->figures, figure, length + 1);
}

void table_free(struct table *table)
{
    buffer_free(&table->figures);
    VECTOR_FREE(table->rows);
}

/* Gives width 0 to the columns that are empty or do not fit. Returns the room left for names. */
static size_t fit_columns(struct table *table, size_t width)
{
    size_t used = 0;
    for (size_t i = 0; i + 1 < table->column_count; i++) {
        if (table->widths[i] > 0) {
            table->widths[i] = MAX(table->widths[i], strlen(table->columns[i].heading));
            used += table->widths[i] + COLUMN_GAP;
        }
    }
    if (width == 0) {
        return 0;
    }
    for (size_t i = table->column_count - 1; i-- > 0 && used + NAME_COLUMNS_WANTED > width;) {
        if (table->columns[i].optional && table->widths[i] > 0) {
            used -= table->widths[i] + COLUMN_GAP;
            table->widths[i] = 0;
        }
    }
    return MAX(width, used + NAME_COLUMNS_LEAST) - used;
}

static void put_figure(struct buffer *out, const char *figure, size_t width)
{
    if (width > 0) {
        text_put_repeated(out, ' ', width - strlen(figure));
        text_put_string(out, figure);
        text_put_repeated(out, ' ', COLUMN_GAP);
    }
}

void table_write(struct buffer *out, struct table *table, const struct report_options *options)
{
    size_t room = fit_columns(table, options->width);
    size_t figure_count = table->column_count - 1;

    terminal_style(out, options, STYLE_HEADING);
    for (size_t i = 0; i < figure_count; i++) {
        put_figure(out, table->columns[i].heading, table->widths[i]);
    }
    text_put_within(out, table->columns[figure_count].heading, room);
    terminal_style(out, options, STYLE_PLAIN);
    text_put_string(out, "\n");

    VECTOR_FOR_EACH (struct table_row, row, table->rows) {
        if (row->style != STYLE_PLAIN) {
            terminal_style(out, options, row->style);
        }
        const char *figure = (const char *)table->figures.data + row->figures;
        for (size_t i = 0; i < figure_count; i++) {
            put_figure(out, figure, table->widths[i]);
            figure += strlen(figure) + 1;
        }
        size_t indent = room == 0 ? row->indent : MIN(row->indent, room - NAME_COLUMNS_LEAST);
        text_put_repeated(out, ' ', indent);
        text_put_within(out, row->name, room == 0 ? 0 : room - indent);
        if (row->style != STYLE_PLAIN) {
            terminal_style(out, options, STYLE_PLAIN);
        }
        text_put_string(out, "\n");
    }
    table_free(table);
}

size_t table_put_headings(struct buffer *out, const struct table *table,
                          const struct table_markup *markup)
{
    size_t shown = 0;
    buffer_printf(out, "%s%s", markup->row_start, table->columns[table->column_count - 1].heading);
    for (size_t i = 0; i + 1 < table->column_count; i++) {
        if (table->widths[i] > 0) {
            buffer_printf(out, "%s%s", markup->between, table->columns[i].heading);
            shown++;
        }
    }
    text_put_string(out, markup->row_end);
    return shown;
}

void table_put_row(struct buffer *out, const struct table *table, size_t row,
                   const struct table_markup *markup)
{
    const char *figure = (const char *)table->figures.data + table->rows.items[row].figures;
    text_put_string(out, markup->row_start);
    markup->put_name(out, table->rows.items[row].name);
    for (size_t i = 0; i + 1 < table->column_count; i++) {
        if (table->widths[i] > 0) {
            buffer_printf(out, "%s%s", markup->between, figure);
        }
        figure += strlen(figure) + 1;
    }
    text_put_string(out, markup->row_end);
}
