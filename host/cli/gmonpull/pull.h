/* One run of gmonpull, as a source of data sees it. */
#ifndef CLI_GMONPULL_PULL_H
#define CLI_GMONPULL_PULL_H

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
    VECTOR(const char *) openocd_configs;
    VECTOR(const char *) extra_arguments; /* the words after "--" */
};

struct pull {
    const struct pull_options *options;
    const struct image *image;
    bool has_runtime;
    uint64_t control_address; /* of bareprof_control, if so */

    /* The source fills the capture, and sets `gathered` once it is right as it stands. It is then
     * saved even if the source goes on to fail. */
    struct capture capture;
    bool gathered;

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

bool pull_from_qemu(struct pull *pull, struct error *error);
bool pull_from_openocd(struct pull *pull, struct error *error); /* and --openocd-config */
bool pull_from_gdb(struct pull *pull, struct error *error);
bool pull_from_serial(struct pull *pull, struct error *error);
bool pull_from_file(struct pull *pull, struct error *error);

/* Fails, saying how to link the runtime, unless the ELF has it. */
bool pull_require_runtime(const struct pull *pull, struct error *error);

/* Checks a snapshot against the ELF, and fills an empty capture from it and from what `reader`,
 * which may be NULL, got beside it. */
bool pull_decode(const struct pull *pull, const struct snapshot *snapshot,
                 const struct dump_reader *reader, struct capture *capture, struct error *error);

#endif
