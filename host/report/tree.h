/* Call trees as text: from the roots down, and from where time was spent up to its callers. */
#ifndef REPORT_TREE_H
#define REPORT_TREE_H

#include "report/format.h"

report_writer tree_write;

#endif
