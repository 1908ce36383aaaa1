/* Each function's samples, and how far its share can be trusted. */
#ifndef REPORT_SAMPLES_H
#define REPORT_SAMPLES_H

#include "report/format.h"

report_writer samples_write;

/* A view like top's, for a profile that is still growing: one line about the run, and then the
 * busiest functions, in `lines` lines at most. It moves no cursor. */
void samples_write_top(struct buffer *out, const struct profile *profile,
                       const struct report_options *options, size_t lines);

#endif
