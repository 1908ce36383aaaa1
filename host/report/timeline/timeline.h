/* The reports of a timeline. */
#ifndef REPORT_TIMELINE_TIMELINE_H
#define REPORT_TIMELINE_TIMELINE_H

#include "analysis/timeline/budget.h"
#include "report/format.h"

report_writer timeline_write;
report_writer perfetto_write;

/* Fails, saying how to record one, if the profile has no timeline. */
bool timeline_require(const struct profile *profile, struct error *error);

/* Returns the worst verdict, and describes each budget that was not kept. */
enum budget_verdict timeline_check_budgets(const struct profile *profile,
                                           const struct report_options *options,
                                           struct buffer *complaint);

/* For --format timing: a table of elapsed times beside own times. */
void timeline_write_elapsed(struct buffer *out, const struct profile *profile,
                            const struct report_options *options);

/* The member "timelines" of the JSON report. */
void timeline_write_json(struct buffer *out, const struct profile *profile);

#endif
