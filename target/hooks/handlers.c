#include "handlers.h"

#ifdef BAREPROF_HOOKED

enum bareprof_hooking bareprof_hooking;

#ifndef BAREPROF_NO_TIMING_VECTORS
BAREPROF_NAMED void bareprof_run_handler(bareprof_handler_fn *handler)
{
#ifdef BAREPROF_HOOKED_VECTORS
    if (bareprof_vectors_hooked) {
        handler();
        return;
    }
#endif
    bareprof_hooking = BAREPROF_HOOKING_ALL;
    bareprof_call_handler(bareprof_running_handler(), &handler);
}
#endif

#endif
