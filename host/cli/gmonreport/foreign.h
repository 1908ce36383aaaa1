/* A gmon.out that another tool wrote. It does not say which ELF it belongs to. */
#ifndef CLI_GMONREPORT_FOREIGN_H
#define CLI_GMONREPORT_FOREIGN_H

#include "cli/gmonreport/inputs.h"

/* Refuses a file whose addresses cannot be this image's. */
bool foreign_check(const struct gmon_file *file, const struct image *image, struct error *error);

/* With -l, the image's lines must be loaded. */
void foreign_add(const struct gmon_file *file, const struct command *command,
                 struct inputs *inputs);

#endif
