/* Why no samples come on Cortex-M: the timer's vector may not lead to the runtime. */
#ifndef PULL_VECTOR_H
#define PULL_VECTOR_H

#include "pull/pull.h"
#include "transport/memory.h"

/* False if all events are those that a dead timer missed, which are charged late, to one place. */
bool timer_was_served(const struct capture *capture);

/* If the capture has no sample and the vector is the reason, says so, once. `memory` is the
 * target's. Without it, the ELF's vector table is all that there is to go by. */
void pull_check_vector(struct pull *pull, struct target_memory *memory);

#endif
