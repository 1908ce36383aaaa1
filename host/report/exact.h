/* The parts of the terminal's reports that differ for an exact profile. */
#ifndef REPORT_EXACT_H
#define REPORT_EXACT_H

#include "analysis/profile.h"
#include "report/format.h"

/* Lines of the summary, without their labels. */
void exact_put_duration(struct buffer *text, const struct profile *profile);
void exact_put_instructions(struct buffer *text, const struct profile *profile);
void exact_put_cycles(struct buffer *text, const struct profile *profile);

/* The `most` functions with the most instructions. */
void exact_write_functions(struct buffer *out, const struct profile *profile,
                           const struct report_options *options, size_t most);

/* Each function's shortest, mean and longest call. */
void exact_write_calls(struct buffer *out, const struct profile *profile,
                       const struct report_options *options);

#endif
