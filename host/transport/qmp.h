/* QEMU's machine protocol: the few commands that run a machine and read its memory. */
#ifndef TRANSPORT_QMP_H
#define TRANSPORT_QMP_H

#include "os/stream.h"

/* Start with the stream set and the rest zero. */
struct qmp {
    struct stream *stream;
    struct buffer received;
    bool greeted;
    bool closed;
    unsigned owed;  /* replies; QEMU gives none while the firmware waits for input */
    bool reset;     /* the firmware asked for a reset, and QEMU has paused instead */
    bool shut_down; /* it has paused for good for another reason, such as a power-off */
};

/* Closes the stream too. */
void qmp_close(struct qmp *qmp);

/* Takes in the greeting and events that have arrived. Does not wait. */
void qmp_poll(struct qmp *qmp);

/* Runs a command that has no arguments. */
bool qmp_run(struct qmp *qmp, const char *command, struct error *error);

/* Of the first CPU, such as "cortex-m3-arm-cpu". The caller frees it. */
char *qmp_cpu_type(struct qmp *qmp, struct error *error);

/* Adds a periodic timer, in the machine's time, that the firmware cannot see. */
bool qmp_add_idle_timer(struct qmp *qmp, uint32_t microseconds, struct error *error);

/* Has QEMU write memory, as the first CPU sees it, to a file. The CPU keeps running. */
bool qmp_save_memory(struct qmp *qmp, uint64_t address, size_t size, const char *path,
                     struct error *error);

#endif
