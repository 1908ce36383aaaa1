/* The profile that a target holds when we come. It is saved before anything can erase it. */
#ifndef PULL_PROBE_EARLIER_H
#define PULL_PROBE_EARLIER_H

#include "capture/drain.h"
#include "pull/probe.h"

/* What may be under way in a target that takes no samples. */
enum drain_standstill probe_standstill(struct probe *probe);

/* For a halted target or a paused runtime, once a pull. ERROR_NOT_SAVED if it was read, but could
 * not be saved; any other failure is worth trying again. */
bool probe_save_earlier(struct probe *probe, struct error *error);

/* Before the chip is programmed. A runtime of other firmware is of no concern. */
bool probe_prepare_to_flash(struct probe *probe, struct error *error);

#endif
