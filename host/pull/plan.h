/* Describes a firmware to the plugin that counts it. */
#ifndef PULL_PLAN_H
#define PULL_PLAN_H

#include "base/buffer.h"
#include "pull/plan_format.h"
#include "pull/pull.h"

/* `header` gives what the pull cannot: the cycle model and the times. Fails if --region names no
 * function. */
bool plan_encode(const struct pull *pull, struct plan_header header, struct buffer *bytes,
                 struct error *error);

#endif
