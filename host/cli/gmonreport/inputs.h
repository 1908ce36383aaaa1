/* A firmware and its profile files, read, checked against each other and summed. */
#ifndef CLI_GMONREPORT_INPUTS_H
#define CLI_GMONREPORT_INPUTS_H

#include "cli/gmonreport/command.h"
#include "os/file.h"
#include "report/gprof/bins.h"

struct inputs {
    struct image *image;
    struct capture capture; /* all arcs, and the samples of gmonpull's files */
    stretch_list stretches; /* the samples of other tools' files */
    struct gprof_input facts;
    bool any_ours;
    bool all_captured; /* nothing was read but captures */

    /* A gmon.out for each profile. For a capture named by itself, one is made. */
    VECTOR(struct gmon_file) files;
    VECTOR(struct file_view) views;
    VECTOR(struct buffer) made;
};

/* Free the inputs whether or not this succeeds. Warnings go to standard error. */
bool inputs_read(struct inputs *inputs, const struct build_paths *paths,
                 const struct command *command, struct error *error);

/* These two lower the peak of memory. A report needs only the image and the facts. */
void inputs_close_files(struct inputs *inputs);
void inputs_drop_measurements(struct inputs *inputs);
void inputs_free(struct inputs *inputs);

/* gprof's -i. */
void inputs_describe(const struct inputs *inputs, const struct build_paths *paths,
                     struct buffer *out);

/* gprof's -s. */
bool inputs_save_sum(const struct inputs *inputs, const char *path, struct error *error);

#endif
