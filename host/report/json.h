/* The whole profile for programs. docs/json.md describes it. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "report/format.h"
#include "report/json_stream.h"

/* Goes up when a member changes its meaning or goes away, not when one is added. */
#define JSON_REPORT_VERSION 1

/* `out` must be empty. */
report_writer json_write;

/* The members alone, into an open object. "functions" follows the order of the profile's ranking.
 */
bool json_write_members(struct buffer *out, const struct profile *profile, struct error *error);

json_t *json_from_summary(const struct profile *profile);

#endif
