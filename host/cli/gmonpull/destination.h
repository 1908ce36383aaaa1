/* Where a pull's profile goes. A run may be long and hard to repeat, so room for it is set aside
 * first, and a profile that cannot be saved there all the same is kept somewhere else. */
#ifndef CLI_GMONPULL_DESTINATION_H
#define CLI_GMONPULL_DESTINATION_H

#include "os/replace.h"
#include "pull/pull.h"

/* A zeroed one may be closed. */
struct destination {
    struct draft room;
};

/* Close it whatever the result. */
bool destination_open(struct destination *destination, const struct pull_options *options,
                      struct error *error);
void destination_close(struct destination *destination);

bool destination_save(struct destination *destination, const struct pull *pull,
                      struct error *error);

/* For the pull's observer. The name is that of the output, with ".earlier" added. */
bool destination_save_earlier(const struct pull *pull, const struct capture *earlier,
                              struct error *error);

#endif
