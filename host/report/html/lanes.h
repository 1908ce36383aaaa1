/* What the page draws of each timeline. history.js describes the lists. */
#ifndef REPORT_HTML_LANES_H
#define REPORT_HTML_LANES_H

#include "report/format.h"

/* Adds the member "lanes" to an open JSON object. */
void lanes_write_member(struct buffer *out, const struct profile *profile, size_t most_nodes);

#endif
