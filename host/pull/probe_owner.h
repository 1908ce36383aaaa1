/* One pull at a time. The pull that steers a runtime keeps a mark in its control block, and changes
 * it twice a second. A mark that stands still was left by a pull that has been killed. */
#ifndef PULL_PROBE_OWNER_H
#define PULL_PROBE_OWNER_H

#include "pull/probe.h"

/* Fails if `mark`, which was just read, is that of a pull that is still going on. */
bool probe_check_vacant(struct probe *probe, uint32_t mark, struct error *error);

/* These need a visit. */
bool probe_claim(struct probe *probe, struct error *error);

/* Renews our mark if that is due. ERROR_OTHER_PULL if another has replaced it. */
bool probe_renew_claim(struct probe *probe, struct error *error);

/* Takes our mark away, if it is still there. */
void probe_drop_claim(struct probe *probe);

#endif
