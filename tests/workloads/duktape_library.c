/* Duktape from Debian's duktape-dev, for a target with no operating system. */
#define DUK_COMPILING_DUKTAPE
#include <duk_config.h>

/* There is no clock, and a run must not depend on one. */
#undef DUK_USE_DATE_NOW_GETTIMEOFDAY
#undef DUK_USE_DATE_NOW_TIME
#undef DUK_USE_DATE_GET_NOW
#define DUK_USE_DATE_GET_NOW(context) 0.0

#include <duktape.c>
