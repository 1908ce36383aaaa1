/* The bins of another tool's histogram. As in gprof, a bin that holds several functions or lines is
 * shared among them by their bytes. */
#ifndef REPORT_GPROF_BINS_H
#define REPORT_GPROF_BINS_H

#include "analysis/options.h"
#include "capture/gmon_read.h"

typedef VECTOR(struct profile_stretch) stretch_list;

/* With `by_line`, the image's lines must be loaded. With `rows_only`, the bins that lie wholly in
 * one row are joined, which saves the analysis most of its time and memory. */
void bins_place(const struct gmon_histogram *histogram, const struct image *image, bool by_line,
                bool rows_only, stretch_list *stretches);

#endif
