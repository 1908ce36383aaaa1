/* A row a function, as RFC 4180 has it. */
#include <inttypes.h>
#include <string.h>

#include "report/export/export.h"
#include "report/names.h"
#include "report/places.h"
#include "report/text.h"

/* A spreadsheet runs a cell that starts like a formula, quoted or not; an apostrophe stops that.
 * Where the list separator is a semicolon, it also starts a new cell at one, so none is left. */
static void put_cell(struct buffer *out, const char *text)
{
    static const char *const replacements[] = {"\"\"", "\\x3b"};
    char first = text[strspn(text, " ")];
    text_put_string(out, first != '\0' && strchr("=+-@", first) != NULL ? "\"'" : "\"");
    text_put_escaped(out, text, "\";", replacements);
    text_put_string(out, "\"");
}

static void put_work(struct buffer *out, const struct profile *profile, struct profile_work work)
{
    buffer_printf(out, ",%" PRIu64 ",", work.instructions);
    if (profile_has_cycles(profile)) {
        buffer_printf(out, "%" PRIu64, work.cycles);
    }
}

bool csv_write(struct buffer *out, const struct profile *profile,
               const struct report_options *options, struct error *error)
{
    (void)options;
    if (!image_load_inlines(profile->image, error)) {
        return false;
    }
    text_put_string(out, "name,kind,self_seconds,total_seconds,share,share_low,share_high,samples,"
                         "events,calls,self_calls,address,line,file,size");
    text_put_string(out, profile_is_exact(profile)
                             ? ",instructions,cycles,total_instructions,total_cycles\r\n"
                             : "\r\n");
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        put_cell(out, row->name);
        buffer_printf(out, ",%s,%.9f,%.9f,%.6f,%.6f,%.6f,%.10g,%.10g,%" PRIu64 ",%" PRIu64 ",",
                      name_of_row_kind(row->kind), row->self, row->total, row->share,
                      row->share_low, row->share_high, row->samples, row->events, row->calls,
                      row->self_calls);
        if (row->kind == PROFILE_FUNCTION) {
            buffer_printf(out, "0x%" PRIx64, row->address);
        }
        struct place place = place_of_row(profile->image, row);
        if (place.path != NULL) {
            buffer_printf(out, ",%" PRIu32 ",", place.line);
            put_cell(out, place.path);
        } else {
            text_put_string(out, ",,");
        }
        text_put_string(out, ",");
        if (row->kind == PROFILE_FUNCTION) {
            buffer_printf(out, "%" PRIu32, row->size);
        }
        if (profile_is_exact(profile)) {
            put_work(out, profile, profile->counts.items[*index].own);
            put_work(out, profile, profile->counts.items[*index].total);
        }
        text_put_string(out, "\r\n");
    }
    return true;
}
