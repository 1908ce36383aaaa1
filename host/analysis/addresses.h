/* The time at each instruction, and at each end of a masked section. */
#ifndef ANALYSIS_ADDRESSES_H
#define ANALYSIS_ADDRESSES_H

#include "analysis/profile.h"

/* Sums the entries of one address, and puts both lists in their order. */
void addresses_finish(struct profile *profile);

#endif
