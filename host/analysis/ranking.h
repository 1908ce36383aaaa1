/* The order in which reports list rows. */
#ifndef ANALYSIS_RANKING_H
#define ANALYSIS_RANKING_H

#include "analysis/profile.h"

void ranking_build(struct profile *profile);

#endif
