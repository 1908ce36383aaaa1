/* From the inputs to a profile, under the command's filters and symspecs. */
#ifndef CLI_GMONREPORT_ANALYSE_H
#define CLI_GMONREPORT_ANALYSE_H

#include "cli/gmonreport/inputs.h"

/* Warns of each symspec that matches nothing. Of the inputs, the image and the facts remain. */
struct profile *analyse(struct inputs *inputs, struct command *command, struct error *error);

#endif
