/* What a reader should know about a run before any figure of a function. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/format.h"

/* The start of every text report: the run, its diagnoses and, where there is more than one task or
 * handler, their shares. It ends in an empty line. */
void summary_write(struct buffer *out, const struct profile *profile,
                   const struct report_options *options);

/* Only its load, and its diagnoses. */
void summary_write_brief(struct buffer *out, const struct profile *profile,
                         const struct report_options *options);

/* The summary, with the table of tasks and handlers in any case. */
report_writer tasks_write;

/* `part` as a share of the firmware's time; 0 where there is none. */
double summary_share(const struct profile *profile, double part);

#endif
