/* Tables of time by source line, by inlined function and by file. */
#include <inttypes.h>

#include "analysis/breakdown.h"
#include "report/columns.h"
#include "report/gprof/listing.h"
#include "report/source_text.h"
#include "report/text.h"

static void put_item_name(const struct listing *listing, enum breakdown_kind kind,
                          const struct breakdown_item *item)
{
    struct buffer *out = listing->out;
    const char *path = image_file_path(listing->image, item->file);
    if (kind == BREAKDOWN_LINES && path != NULL) {
        text_put(out, listing_path(listing, path));
        buffer_printf(out, ":%" PRIu32 "  ", item->line);
    }
    text_put(out, item->name);
    if (kind == BREAKDOWN_INLINES && item->row == NO_INDEX) {
        text_put_string(out, " (inlined");
        if (path != NULL) {
            text_put_string(out, ", ");
            text_put(out, listing_path(listing, path));
        }
        text_put_string(out, ")");
    }
}

struct table {
    const struct listing *listing;
    enum breakdown_kind kind;
    double share; /* of the rows so far */
};

static void put_item(struct table *table, const struct breakdown_item *item)
{
    struct buffer *out = table->listing->out;
    table->share += item->share;
    column_percent(out, item->share, 2, 6);
    column_fixed(out, 100 * table->share, 2, 8);
    buffer_printf(out, " %10s", text_time(item->seconds).text);
    if (table->kind == BREAKDOWN_INLINES) {
        buffer_printf(out, " %12s", text_time(item->with_inlined).text);
    }
    column_count(out, (uint64_t)(item->events + 0.5), 10);
    text_put_string(out, "  ");
    put_item_name(table->listing, table->kind, item);
    text_put_string(out, "\n");
}

static bool write_table(const struct listing *listing, enum breakdown_kind kind, const char *title,
                        struct error *error)
{
    const struct profile *profile = listing->profile;
    struct breakdown breakdown = {0};
    if (!listing_require_lines(listing, error) ||
        !breakdown_build(profile, kind, &breakdown, error)) {
        return false;
    }
    listing_put_preface(listing);
    buffer_printf(listing->out, "%% time  cum. %%       self%s %9s  %s\n",
                  kind == BREAKDOWN_INLINES ? " with inlined" : "",
                  profile_is_exact(profile) ? "executed" : "samples", title);
    struct table table = {listing, kind, 0};
    VECTOR_FOR_EACH (const struct breakdown_item, item, breakdown.items) {
        put_item(&table, item);
    }
    /* These have no place in the source, but the shares must add up. */
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        if (profile_row_is_placeless(row)) {
            put_item(&table, &(struct breakdown_item){row->name, *index, NO_INDEX, 0, row->self,
                                                      row->self, row->events, row->share});
        }
    }
    breakdown_free(&breakdown);
    return true;
}

bool lines_write(struct buffer *out, const struct profile *profile,
                 const struct report_options *options, struct error *error)
{
    struct listing listing = listing_start(out, profile, options);
    return write_table(&listing, BREAKDOWN_LINES, "line and function", error);
}

bool inlines_write(struct buffer *out, const struct profile *profile,
                   const struct report_options *options, struct error *error)
{
    struct listing listing = listing_start(out, profile, options);
    return write_table(&listing, BREAKDOWN_INLINES, "source function", error);
}

bool files_write(struct buffer *out, const struct profile *profile,
                 const struct report_options *options, struct error *error)
{
    struct listing listing = listing_start(out, profile, options);
    return write_table(&listing, BREAKDOWN_FILES, "file", error);
}
