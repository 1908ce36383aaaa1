/* The source of exact profiles. */
#ifndef PULL_FROM_EXACT_H
#define PULL_FROM_EXACT_H

#include "pull/pull.h"

bool pull_exactly(struct pull *pull, struct error *error);

#endif
