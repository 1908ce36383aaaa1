/* Includes the header that BAREPROF_USER_HEADER names. A compiler looks beside the including file
 * first, and only here can no file of the runtime's have the same name, such as kernel.h. */
#include BAREPROF_USER_HEADER
#undef BAREPROF_USER_HEADER
