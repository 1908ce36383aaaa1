/* The moments at which handlers made a stack deepest. The tree cannot tell them, since it keeps a
 * handler apart from what it broke into. */
#ifndef PLUGIN_NESTINGS_H
#define PLUGIN_NESTINGS_H

#include "machine.h"

/* For each block that has run. */
static inline void nestings_note(struct visit *visit)
{
    if (visit->stack_bytes >= machine.deeper_bytes) {
        machine.deeper_bytes = visit->stack_bytes + 1;
        machine.deepest = visit;
    }
}

/* Before a handler begins or ends. */
void nestings_settle(void);

/* Before the running task loses the core. */
void nestings_suspend(void);

void nestings_write(struct capture *capture);

#endif
