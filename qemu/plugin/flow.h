/* Explains how the running core got from one block to the next, where no known step does. */
#ifndef PLUGIN_FLOW_H
#define PLUGIN_FLOW_H

#include "block.h"

/* The block that has run is counted already. Moves `machine.at` to `next`. */
void flow_explain(const struct block *next);

#endif
