/* The exact times of functions and regions, from a build with TIMING. */
#ifndef REPORT_TIMING_H
#define REPORT_TIMING_H

#include "report/format.h"

report_writer timing_write;

#endif
