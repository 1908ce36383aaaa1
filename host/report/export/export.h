/* The formats of other programs. */
#ifndef REPORT_EXPORT_EXPORT_H
#define REPORT_EXPORT_EXPORT_H

#include "report/format.h"

report_writer callgrind_write;
report_writer csv_write;
report_writer dot_write;
report_writer folded_write;
report_writer pprof_write;

#endif
