/* The whole profile for programs. docs/json.md describes it. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "report/format.h"
#include "report/json_stream.h"

/* Goes up when a member changes its meaning or goes away, not when one is added. */
#define JSON_REPORT_VERSION 1

/* `out` must be empty. */
report_writer json_write;

/* The members alone, into an open object. Of edges and of the tree's nodes, only about the `most`
 * longest are written. */
bool json_write_members(struct buffer *out, const struct profile *profile, size_t most,
                        struct error *error);

/* The place of each row in "functions", or NO_INDEX. The caller frees the list. */
uint32_t *json_function_positions(const struct profile *profile);

/* The member "tree". */
struct call_tree;
void json_write_tree(struct buffer *out, const struct call_tree *tree, const uint32_t *positions);

json_t *json_from_summary(const struct profile *profile);

#endif
