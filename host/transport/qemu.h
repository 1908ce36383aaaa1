/* A QEMU that runs one firmware, in time that is counted in instructions. */
#ifndef TRANSPORT_QEMU_H
#define TRANSPORT_QEMU_H

#include "bareprof_format.h"
#include "os/child.h"
#include "os/temporary.h"
#include "transport/board.h"
#include "transport/memory.h"
#include "transport/qmp.h"

struct qemu;

struct qemu_options {
    const struct board *board;
    const char *elf_path;
    const char *const *also; /* further ELFs to load */
    size_t also_count;
    const char *const *extra_arguments;
    size_t extra_count;

    /* What to put at this offset in the ELF; the path is filled in. NULL if it has no such block.
     */
    const struct bareprof_launch *launch;
    uint64_t launch_offset;

    /* With this the plugin counts, and exchanges files with us in `folder`. It is called once QEMU
     * answers, and before the firmware starts. */
    bool (*before_counting)(struct qemu *qemu, void *context, struct error *error);
    void *context;

    /* May be NULL. Likewise called before the firmware starts, with `inspector`. */
    void (*inspect)(struct qemu *qemu, const void *inspector);
    const void *inspector;

    /* qemu_start finds these out. */
    bool before_7_2;
    bool without_plugin;

    /* Gets what the firmware and QEMU print. */
    void (*output)(FILE *stream, const char *data, size_t size);
};

struct qemu {
    struct qemu_options options;
    struct temporary_folder folder;
    struct child *child;
    struct qmp qmp;
    struct stream *records;
    struct stream *uart;
    bool started;
    struct buffer last_words; /* what QEMU said as it started or aborted, kept from `output` */
    struct child_exit outcome;
    bool ended;
};

/* Call qemu_destroy whether or not this succeeds. */
bool qemu_start(struct qemu *qemu, const struct qemu_options *options, struct error *error);
void qemu_destroy(struct qemu *qemu);

/* Ends QEMU in good order, so that a plugin can write its results. */
void qemu_quit(struct qemu *qemu);

/* Lets it run until the deadline or its end, and appends the records that the runtime has sent. */
void qemu_run(struct qemu *qemu, double deadline, struct buffer *records);

/* Reads memory without halting the CPU, which would make QEMU skip time. */
struct target_memory qemu_memory(struct qemu *qemu);

/* Whether QEMU ended because the CPU locked up, and where. */
bool qemu_locked_up(const struct qemu *qemu, uint64_t *pc);

#endif
