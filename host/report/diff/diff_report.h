/* The comparison of two profiles, and the gate that fails a slower build. */
#ifndef REPORT_DIFF_DIFF_REPORT_H
#define REPORT_DIFF_DIFF_REPORT_H

#include "analysis/gate.h"
#include "report/format.h"

struct diff_request {
    const struct diff_format *format;
    const char *per; /* see diff_build */
    const struct gate *gates;
    size_t gate_count;
};

/* Either may be NULL. Without a format's name, the ending of `path` chooses. */
const struct diff_format *diff_format_choose(const char *name, const char *path,
                                             struct error *error);

/* `verdict` is the worst of the gates'. Unless they passed, `complaint` gets a sentence that says
 * why, and the report is still whole. */
bool diff_report_write(struct buffer *out, const struct profile *older, const struct profile *newer,
                       const struct diff_request *request, const struct report_options *options,
                       enum gate_verdict *verdict, struct buffer *complaint, struct error *error);

#endif
