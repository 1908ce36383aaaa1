/* One pull: a profile is gathered from a source, while an observer is told how that goes. */
#ifndef PULL_PULL_H
#define PULL_PULL_H

#include "capture/dump_reader.h"
#include "image/image.h"

struct pull_options {
    const char *elf_path;
    const char *output;
    const struct pull_source *source;
    const char *argument; /* of the source's option; NULL for a bare --openocd */
    double duration;      /* in seconds; 0 if not given */
    uint32_t rate_hz;     /* 0 if not given */
    bool live;
    bool no_drain;
    bool flash;
    bool stacks;
    bool exact;
    enum capture_cycle_model cpu;
    VECTOR(const char *) regions; /* functions of which an exact timeline keeps every call */
    VECTOR(const char *) also;    /* further ELFs in the same memory */
    VECTOR(const char *) openocd_configs;
    VECTOR(const char *) extra_arguments; /* the words after "--" */
};

struct pull;

/* A pull prints nothing itself. */
struct pull_observer {
    void (*say)(const char *text);    /* a remark that the user must see */
    void (*status)(const char *text); /* what the pull is doing, while it has no numbers */

    /* The firmware's or a server's own output, which was meant for `stream`. */
    void (*output)(FILE *stream, const char *data, size_t size);

    /* `progress` gets all that was gathered so far, after `progress_due` has asked for it. */
    bool (*progress_due)(const struct pull *pull);
    void (*progress)(const struct pull *pull, const struct capture *so_far);

    /* Saves the profile that a target held before the pull, which is about to be erased. */
    bool (*save_earlier)(const struct pull *pull, const struct capture *earlier,
                         struct error *error);
};

struct pull {
    const struct pull_options *options;
    const struct pull_observer *observer;
    const struct image *image;
    bool has_runtime;
    uint32_t cores;           /* that it was built for, if so, */
    uint64_t control_address; /* and where the first one's control block is */

    /* The source fills the capture, and sets `gathered` once it is right as it stands. It is then
     * saved even if the source goes on to fail. */
    struct capture capture;
    bool gathered;
    bool vector_checked;

    int firmware_status; /* becomes our exit status; a fault in the capture counts by itself */
};

/* The options that a source takes. The others are refused before it runs. */
enum pull_ability {
    PULL_TAKES_DURATION = 1,
    PULL_TAKES_RATE = 2,
    PULL_TAKES_LIVE = 4,
    PULL_TAKES_NO_DRAIN = 8,
    PULL_TAKES_FLASH = 16,
    PULL_TAKES_STACKS = 32,
    PULL_TAKES_EXTRA_ARGUMENTS = 64,
    PULL_TAKES_EXACT = 256,      /* and --cpu and --region */
    PULL_NEEDS_NO_RUNTIME = 128, /* otherwise an ELF without the runtime is refused */
};

struct pull_source {
    const char *name; /* of its option */
    unsigned abilities;

    /* Runs with Ctrl-C caught: see interrupt_requested() in os/clock.h. */
    bool (*run)(struct pull *pull, struct error *error);
};

/* NULL for an unknown name. */
const struct pull_source *pull_source_named(const char *name);

/* Fails if the ELF does not suit the source. Call pull_free whatever the result. */
bool pull_init(struct pull *pull, const struct pull_options *options, const struct image *image,
               const struct pull_observer *observer, struct error *error);
void pull_free(struct pull *pull);

/* Runs the source. Afterwards `gathered` says whether the capture is worth saving, which it can be
 * after a failure too. */
bool pull_run(struct pull *pull, struct error *error);

/* The rest is for the sources. */

bool pull_from_qemu(struct pull *pull, struct error *error);
bool pull_exactly(struct pull *pull, struct error *error);      /* --qemu, by counting */
bool pull_from_openocd(struct pull *pull, struct error *error); /* and --openocd-config */
bool pull_from_gdb(struct pull *pull, struct error *error);
bool pull_from_serial(struct pull *pull, struct error *error);
bool pull_from_file(struct pull *pull, struct error *error);

void pull_say(const struct pull *pull, const char *format, ...) PRINTF_LIKE(2);
void pull_status(const struct pull *pull, const char *format, ...) PRINTF_LIKE(2);
bool pull_progress_due(const struct pull *pull);
void pull_progress(const struct pull *pull, const struct capture *so_far);

/* Passes a capture to the observer, unless it is empty. A failure is ERROR_NOT_SAVED. */
bool pull_save_earlier(const struct pull *pull, struct capture *earlier, struct error *error);

/* Fails, saying how to link the runtime, unless the ELF has it. */
bool pull_require_runtime(const struct pull *pull, struct error *error);

/* Fails, saying to rebuild, if the ELF's runtime is of format 1. */
bool pull_require_live_runtime(const struct pull *pull, struct error *error);

/* The address of a core's control block. */
uint64_t pull_control_address(const struct pull *pull, uint32_t core);

/* Whether a core's control block is seen to be there. */
bool pull_core_has_started(const struct pull *pull, const struct target_memory *memory,
                           uint32_t core);

/* For a recording that takes only what this ELF has sent. */
struct recording_check pull_check(const struct pull *pull);

/* Makes a recording the capture, in place of what was gathered before, unless it fails. */
bool pull_gather(struct pull *pull, const struct recording *recording, struct error *error);

/* Tells the user what was added up, and what was left out. */
void pull_say_recording(const struct pull *pull, const struct recording *recording);

#endif
