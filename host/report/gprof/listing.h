/* What the sections of a gprof report share. Private to this folder. */
#ifndef REPORT_GPROF_LISTING_H
#define REPORT_GPROF_LISTING_H

#include "report/gprof/gprof.h"
#include "report/gprof/marks.h"
#include "report/places.h"

struct listing {
    struct buffer *out;
    const struct profile *profile;
    const struct marked_graph *marks; /* that `profile` lies in; only for gprof's own sections */
    const struct image *image;
    const struct report_options *report;
    const struct gprof_options *options;
    const char *unit;      /* "seconds", unless a gmon.out counts something else */
    double sample_seconds; /* the mean, if rates differ; 0 if unknown */
    unsigned decimals;     /* of times */
    bool own;              /* gmonpull made the profile */
    bool lower_bounds;     /* calls were lost */
};

struct listing listing_start(struct buffer *out, const struct profile *profile,
                             const struct report_options *options);

/* Call between lines of a long table. */
void listing_drain(const struct listing *listing);

/* The summary, and how far the figures can be trusted. */
void listing_put_preface(const struct listing *listing);
void listing_put_lower_bounds(const struct listing *listing);

/* With its place in the source, if the options ask for that. Returns the columns that it takes. */
size_t listing_put_name(const struct listing *listing, struct buffer *out, uint32_t row);

/* The whole path with -L, else the file's name. */
const char *listing_path(const struct listing *listing, const char *path);

/* False for a row of -l that is not its function's first. */
bool listing_is_entry(const struct listing *listing, const struct profile_row *row);

/* Loads the lines, and fails, saying what to do, if there are none. */
bool listing_require_lines(const struct listing *listing, struct error *error);

typedef VECTOR(uint32_t) row_list;

/* Starts to load a row that comes a little after `at` in a list: their order defeats the cache. */
static inline void listing_look_ahead(const struct listing *listing, const row_list *rows,
                                      const uint32_t *at)
{
    const ptrdiff_t distance = 8;
    if (rows->items + rows->count - at > distance && at[distance] < listing->profile->rows.count) {
        const struct profile_row *row = &listing->profile->rows.items[at[distance]];
        __builtin_prefetch(&row->name);
        __builtin_prefetch(&row->self);
        __builtin_prefetch(&row->total);
    }
}

/* The rows of a flat profile, in its order. */
row_list listing_flat_rows(const struct listing *listing);
void listing_sort_by_name(const struct listing *listing, uint32_t *rows, size_t count);

struct graph;

/* `graph` gives the index numbers that the traditional layout shows; else it may be NULL. */
void flat_put(const struct listing *listing, const struct graph *graph);
bool counts_put(const struct listing *listing, struct error *error);
bool annotated_put(const struct listing *listing, struct error *error);
bool function_order_put(const struct listing *listing, struct error *error);
bool file_order_put(const struct listing *listing, struct error *error);

extern const char flat_explanation[];
extern const char graph_explanation[];

#endif
