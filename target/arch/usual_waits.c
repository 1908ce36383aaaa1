/* For cores that do not show whether another handler ran just before the timer's. Where the timer
 * ends a masked sleep, it always waits for the same hooks, and so for the same time. An event that
 * waits for another time at that place has waited for something else: the handler that ended the
 * sleep. */
#include "../schedule.h"
#include "sampling.h"

#if !defined(BAREPROF_OFF) && (!defined(BAREPROF_CORTEX_M) || __ARM_ARCH >= 8)

/* A wait gains with each event that repeats it, and loses one with every other. So it lasts if a
 * fifth of the delayed events repeat it. In a critical section, waits are too scattered for that.
 */
#define GAIN 4u
#define USUAL 48u
#define HIGHEST 96u

/* A firmware may have several kinds of sleep. */
#define KNOWN_WAITS 4u

static struct bareprof_known_wait {
    uint32_t pc;
    uint32_t ticks; /* from the deadline, so with the way into the handler */
    uint32_t score; /* 0: a free slot */
} BAREPROF_PER_CORE(bareprof_usual_waits)[KNOWN_WAITS];

/* Whether two waits differ by no more than one part in `parts`, or the timer's rounding. */
BAREPROF_INLINE bool bareprof_is_near(uint32_t ticks, uint32_t known, uint32_t parts)
{
    return (ticks > known ? ticks - known : known - ticks) <= known / parts + 1;
}

BAREPROF_INLINE void bareprof_learn_wait(uint32_t pc, uint32_t ticks)
{
    bool repeated = false;
    struct bareprof_known_wait *vacant = NULL;
    for (uint32_t i = 0; i < KNOWN_WAITS; i++) {
        struct bareprof_known_wait *known = &bareprof_usual_waits[i];
        if (!repeated && known->pc == pc && bareprof_is_near(ticks, known->ticks, 16)) {
            repeated = true;
            known->score += known->score < HIGHEST ? GAIN : 0;
        } else if (known->score > 0) {
            known->score--;
        } else {
            vacant = known;
        }
    }
    if (!repeated && vacant != NULL) {
        vacant->pc = pc;
        vacant->ticks = ticks;
        vacant->score = GAIN;
    }
}

/* Only a close match teaches and only a wide miss counts, since caches move a wait a little. A
 * usual wait that may once have passed for the way in stays on time, so the host never sees it
 * split. */
enum bareprof_delay bareprof_judge_wait(uint32_t pc, uint32_t waited, uint32_t entry,
                                        uint32_t leeway)
{
    bareprof_control.blind = 1;
    if (waited <= leeway) {
        return BAREPROF_ON_TIME;
    }
    bareprof_learn_wait(pc, waited + entry);
    enum bareprof_delay delay = BAREPROF_LATE;
    for (uint32_t i = 0; i < KNOWN_WAITS; i++) {
        const struct bareprof_known_wait *known = &bareprof_usual_waits[i];
        if (known->pc == pc && known->score >= USUAL) {
            if (bareprof_is_near(waited + entry, known->ticks, 4)) {
                bool brief = known->ticks <= bareprof_schedule.first_entry * 5 / 2;
                return brief ? BAREPROF_ON_TIME : BAREPROF_LATE;
            }
            delay = BAREPROF_BEHIND_RIVAL;
        }
    }
    return delay;
}

#endif
