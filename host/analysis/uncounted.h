/* A library is seldom compiled with hooks, so nothing counts its callers, and its time would reach
 * none of them. The code says who can call it, and the samples around each call how often. */
#ifndef ANALYSIS_UNCOUNTED_H
#define ANALYSIS_UNCOUNTED_H

#include "analysis/builder.h"

/* Adds links with no calls, and sets the summary's `uncounted_seconds`. */
void uncounted_link(struct builder *builder);

#endif
