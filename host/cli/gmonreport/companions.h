/* `gmon.out*` names a profile and the capture beside it, which are one run. */
#ifndef CLI_GMONREPORT_COMPANIONS_H
#define CLI_GMONREPORT_COMPANIONS_H

#include "cli/gmonreport/command.h"

/* Takes out each capture that will be read anyway, with the gmon.out that it belongs to. */
void companions_drop(struct build_paths *paths);

#endif
