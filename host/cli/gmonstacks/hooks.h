/* Takes the compiler's calls of a hook out of the functions that must not make them. No compiler
 * flag can: only the link decides what runs from RAM, and -pg has no list of exclusions. */
#ifndef CLI_GMONSTACKS_HOOKS_H
#define CLI_GMONSTACKS_HOOKS_H

#include "base/error.h"
#include "base/vector.h"

struct exclusions {
    VECTOR(const char *) words;
};

struct hook_choices {
    struct exclusions files;     /* parts of paths, */
    struct exclusions functions; /* and of names, whose calls are not to be counted */
    bool keep_in_ram;
};

/* Rewrites the file if there is anything to take out. `remark` becomes NULL, or says what was taken
 * out unasked; the caller frees it. */
bool hooks_remove(const char *path, const struct hook_choices *choices, char **remark,
                  struct error *error);

#endif
