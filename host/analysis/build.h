/* From a capture and its ELF to a profile. */
#ifndef ANALYSIS_BUILD_H
#define ANALYSIS_BUILD_H

#include "analysis/options.h"

/* Refuses a stripped image, and a capture whose firmware_id is another's. `options` may be NULL.
 * The image must outlive the profile; the capture and the options need not. */
struct profile *profile_build(const struct image *image, const struct capture *capture,
                              const struct profile_options *options, struct error *error);
void profile_free(struct profile *profile);

#endif
