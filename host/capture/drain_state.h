/* What a drain knows, which its parts share. drain.h has the operations. */
#ifndef CAPTURE_DRAIN_STATE_H
#define CAPTURE_DRAIN_STATE_H

#include "capture/drain_halts.h"
#include "capture/window.h"

enum drain_phase {
    DRAIN_WATCHING, /* nothing has been written */
    DRAIN_CLEARING, /* a pause is asked for, to zero the tables */
    DRAIN_GATHERING,
    DRAIN_CLOSING, /* a pause is asked for, to read the end */
    DRAIN_RESTORING,
    DRAIN_DONE,
};

struct drain_settings {
    uint64_t address; /* of the control block */
    uint32_t rate_hz; /* 0: the firmware's own */
    bool use_ring;    /* false: the samples stay in their table, which is read at the end */
};

struct drain {
    struct target_memory *memory;
    struct drain_settings settings;
    enum drain_phase phase;
    struct bareprof_control control; /* as last seen */
    struct window window;            /* the profile being gathered */
    double fill;                     /* the part of the ring that the last read emptied */
    bool write_failed;

    struct bareprof_request request; /* the last one sent */
    uint32_t own_rate_slot;          /* of the rate that the firmware had set */
    unsigned short_looks;            /* since all of the control block was read */
    unsigned blank_reads;
    unsigned short_counts; /* reads of a faulted profile whose samples were off by one */
    size_t bytes_cleared;  /* of the tables, for the fresh profile */
    uint64_t arc_bytes_searched;
    bool arcs_surveyed; /* all of the table has been seen once */
    struct index_map familiar;
    struct drain_halts halts;
};

#endif
