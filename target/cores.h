/* Where the cores meet. Each profiles itself alone, but one may send the profiles of all. With one
 * core, nothing of this is left. */
#ifndef BAREPROF_CORES_H
#define BAREPROF_CORES_H

#include "packets.h"

/* What a core that sends asks of the others. */
enum bareprof_wish {
    BAREPROF_GO_ON,
    BAREPROF_PAUSE,
    BAREPROF_END,
    BAREPROF_WISHES = 4 /* a power of two */
};

/* Whether the running core has no profile in this build. The host is told that it asked for one. */
#if BAREPROF_CORES > 1 || defined(BAREPROF_KNOWS_CORE)
BAREPROF_UNTRACED bool bareprof_core_is_left_out(void);
#else
#define bareprof_core_is_left_out() false
#endif

#if BAREPROF_CORES > 1

/* The last wish, plus a serial number times BAREPROF_WISHES; and each core's answer, a copy. */
extern volatile uint32_t bareprof_asked;
extern volatile uint32_t BAREPROF_PER_CORE(bareprof_heard);

#define bareprof_has_news() (bareprof_asked != bareprof_heard)
#define bareprof_is_held() (bareprof_heard % BAREPROF_WISHES == BAREPROF_PAUSE)

/* Answers a new wish. The hooks must be updated afterwards. */
BAREPROF_UNTRACED void bareprof_heed_cores(void);

/* One core at a time is between these two. */
BAREPROF_UNTRACED void bareprof_take_turn(void);
BAREPROF_UNTRACED void bareprof_end_turn(void);

/* Dumps every core that has started. The caller's own profile must be stopped. */
BAREPROF_UNTRACED void bareprof_dump_cores(const struct bareprof_sink *sink,
                                           enum bareprof_wish wish);

#else

#define bareprof_has_news() false
#define bareprof_is_held() false
#define bareprof_heed_cores() ((void)0)
#define bareprof_take_turn() ((void)0)
#define bareprof_end_turn() ((void)0)
#define bareprof_dump_cores(sink, wish)                                                            \
    bareprof_put_dump(sink, BAREPROF_DUMPED, BAREPROF_EVERY_TABLE)

#endif

/* Whether samples and calls are to be dropped for now. */
#define bareprof_is_paused() (bareprof_control.mode == BAREPROF_PAUSED || bareprof_is_held())

#endif
