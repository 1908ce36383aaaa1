/* The longest stretches with interrupts masked, one for each place. */
#ifndef REPORT_TIMELINE_MASKS_H
#define REPORT_TIMELINE_MASKS_H

#include "analysis/timeline/history.h"

struct mask_site {
    uint64_t key;
    const struct history_mask *longest;
    uint64_t count;
    char *where; /* names as they are */
};

typedef VECTOR(struct mask_site) mask_sites;

/* Longest first. */
mask_sites mask_sites_find(const struct profile *profile, const struct history *history,
                           size_t most);
void mask_sites_free(mask_sites *sites);

#endif
