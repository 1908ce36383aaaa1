/* The comparison of two profiles, and the gate that fails a slower build. */
#ifndef REPORT_DIFF_DIFF_REPORT_H
#define REPORT_DIFF_DIFF_REPORT_H

#include "report/format.h"

struct diff_request {
    const struct diff_format *format;
    const char *per; /* see diff_build */
    bool gated;
    double limit; /* a fraction of the old total */
};

/* From the words of the command line, each of which may be NULL. Without a format's name, the
 * ending of `path` chooses. Errors are the user's. */
bool diff_request_parse(struct diff_request *request, const char *format, const char *path,
                        const char *per, const char *fail_above, struct error *error);

/* If the gate fails, the report is still whole, and `complaint` gets a sentence that says why. */
bool diff_report_write(struct buffer *out, const struct profile *older, const struct profile *newer,
                       const struct diff_request *request, const struct report_options *options,
                       struct buffer *complaint, struct error *error);

#endif
