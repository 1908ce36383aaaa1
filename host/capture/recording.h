/* All that one firmware has sent: the windows of each of its cores and boots, which add up. A later
 * dump of a window includes the earlier ones. */
#ifndef CAPTURE_RECORDING_H
#define CAPTURE_RECORDING_H

#include "capture/window.h"

/* Whether a control block is that of the firmware in question. */
struct recording_check {
    bool (*accepts)(const void *context, const struct bareprof_control *control,
                    struct error *error);
    const void *context;
};

struct recorded_core {
    unsigned windows; /* before the open one, in `closed` */
    struct window window;
    bool wanted; /* the firmware sent the open window of its own accord */
    bool has_generation;
    uint32_t generation;
    uint32_t last_dump;     /* its number in this boot */
    uint32_t last_position; /* of the ring's words that came last, */
    uint32_t next_position; /* and their end */

    /* A check reads all of the ELF's code, and a log may hold thousands of boots. */
    struct bareprof_control last_checked;
    bool accepted;
};

struct recording {
    struct recording_check check; /* all zero accepts any */
    unsigned dumps;               /* whole ones that the firmware asked for */
    unsigned flushes;             /* that brought tables */
    unsigned skipped_dumps;       /* of earlier windows, by the runtime's own count */
    unsigned refused;             /* dumps of other firmware, */
    struct error refusal;         /* and why the last was */

    struct capture closed;
    struct recorded_core cores[BAREPROF_MOST_CORES];
};

void recording_init(struct recording *recording, struct recording_check check);
void recording_free(struct recording *recording);

/* Takes over the tables of a dump that have their bit in `tables`. */
bool recording_take_dump(struct recording *recording, struct snapshot *snapshot,
                         enum bareprof_reason reason, uint32_t tables, struct error *error);

/* The same for all of the runtime's memory, which was read after all that it had sent. */
bool recording_take_memory(struct recording *recording, struct snapshot *snapshot,
                           struct error *error);

/* Words of the ring of the core with that number. */
bool recording_take_ring(struct recording *recording, uint32_t number, uint32_t generation,
                         uint32_t position, const uint8_t *bytes, size_t size, bool ends_record,
                         struct error *error);

bool recording_has_profile(const struct recording *recording);
bool recording_has_ring_words(const struct recording *recording);

/* Whether any core has sent samples since it last sent its calls. */
bool recording_calls_cut_short(const struct recording *recording);

/* The windows that a core has described, with the open one. */
unsigned recording_windows(const struct recording *recording, uint32_t core);

/* Fills an empty capture with the sum. */
bool recording_result(const struct recording *recording, struct capture *capture,
                      struct error *error);

#endif
