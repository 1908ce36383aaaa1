/* What the page shows beyond the JSON report: the instructions and source of the busiest functions.
 */
#ifndef REPORT_HTML_CODE_H
#define REPORT_HTML_CODE_H

#include "report/format.h"

/* Adds the member "code" to an open JSON object. The image's lines must have been loaded. */
void code_write_members(struct buffer *out, const struct profile *profile,
                        const struct source_search *search);

#endif
