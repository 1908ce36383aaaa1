/* Reports that make the next build faster: what to run from RAM, and profiles for compilers. */
#ifndef REPORT_FASTER_FASTER_H
#define REPORT_FASTER_FASTER_H

#include "report/format.h"

report_writer placement_write;
report_writer llvm_profile_write;
report_writer autofdo_write;

#endif
