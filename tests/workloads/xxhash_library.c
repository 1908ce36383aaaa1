/* The hashes from Debian's libxxhash-dev, with their helpers left as functions of their own. */
#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#define XXH_NO_INLINE_HINTS 1
#include <xxhash.h>
