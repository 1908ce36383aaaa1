/* A diff in words and figures, the same in each of its formats. */
#ifndef REPORT_DIFF_FINDINGS_H
#define REPORT_DIFF_FINDINGS_H

#include "analysis/diff.h"
#include "report/diff/diff_report.h"
#include "report/terminal.h"

#define LITTLE_HEADROOM 0.01

/* Only `name` may come from the firmware, and each format must keep it text. */
struct finding {
    const char *label;
    const char *name; /* or NULL; it stands between the two texts */
    char before[240];
    char after[200];
};

struct findings {
    const struct diff *diff;
    const struct diff_request *request;
    const struct diff_row *figures; /* for each gate */
    enum gate_verdict verdict;      /* the worst */
    size_t verdict_line;
    bool failed;
    const char *headline; /* "Slower", "Faster" or "No change" */
    VECTOR(struct finding) lines;
};

void findings_build(struct findings *findings, const struct diff *diff,
                    const struct diff_request *request, const struct diff_row *figures);

/* "seconds", "instructions" or "cycles" */
const char *findings_measure(const struct diff *diff);

/* The line that gives the worst verdict, if there is a gate. */
const struct finding *findings_verdict(const struct findings *findings);
void finding_put(struct buffer *out, const struct finding *finding,
                 void (*put_name)(struct buffer *out, const char *name));

/* The functions that changed or, with `all`, every one, up to `most`. The rows of the table are
 * the first of the diff's. */
struct table findings_table(const struct findings *findings, bool all, size_t most);

/* What the table leaves out, as a sentence, or nothing. */
void findings_put_rest(struct buffer *out, const struct findings *findings, size_t shown);

typedef void diff_writer(struct buffer *out, const struct findings *findings,
                         const struct report_options *options);
diff_writer diff_write_html;

#endif
