/* The tables of --format timeline. Each of a history starts with an empty line, or writes nothing.
 */
#ifndef REPORT_TIMELINE_TABLES_H
#define REPORT_TIMELINE_TABLES_H

#include "analysis/timeline/history.h"
#include "report/format.h"

struct history_page {
    struct buffer *out;
    const struct profile *profile;
    const struct history *history;
    const struct report_options *options;
};

void tables_write_busiest(struct buffer *out, const struct profile *profile,
                          const struct report_options *options);
void tables_write_passes(const struct history_page *page);
void tables_write_own_and_elapsed(const struct history_page *page);
void tables_write_whole_run(const struct history_page *page);
void tables_write_latencies(const struct history_page *page);
void tables_write_masks(const struct history_page *page);
void tables_write_points(const struct history_page *page);

#endif
