/* The reports of GNU gprof and System V prof, and their like for lines, files and instructions. */
#ifndef REPORT_GPROF_GPROF_H
#define REPORT_GPROF_GPROF_H

#include "capture/gmon_read.h"
#include "report/format.h"
#include "report/gprof/symspec.h"

enum gprof_section {
    GPROF_FLAT = 1,
    GPROF_GRAPH = 2,
    GPROF_COUNTS = 4,
    GPROF_ANNOTATED = 8,
    GPROF_FUNCTION_ORDER = 16,
    GPROF_FILE_ORDER = 32,
};

/* What only the gmon.out files can tell. */
struct gprof_input {
    bool has_histogram;
    uint32_t rate;      /* the highest; 0 if captures were read instead */
    uint64_t bin_bytes; /* the widest */
    struct gmon_dimension dimension;
    VECTOR(struct gmon_block) blocks;
};

struct gprof_options {
    unsigned wanted;  /* enum gprof_section; with none, the flat profile and the call graph */
    unsigned refused; /* taken from those two */
    struct symspec_filter flat;
    struct symspec_filter graph;
    struct symspec_filter timed; /* whose time counts in the graph */
    struct symspec_filter counts;
    struct symspec_filter annotated;

    bool no_summary;
    bool brief;
    bool traditional;
    bool unused;  /* list functions with neither time nor calls */
    bool by_line; /* as the profile was built */
    bool full_paths;
    bool file_names;
    bool all_lines;
    bool separate_files;
    uint64_t least_count;
    uint64_t top_lines;
    uint64_t index_width;
    const char *object_map; /* path of nm's list, for GPROF_FILE_ORDER */

    const struct gprof_input *input;

    void (*warn)(const char *format, ...) PRINTF_LIKE(1);
};

/* Reads as much debug data as place_of_row needs. */
bool gprof_load_places(const struct image *image, const struct gprof_options *options,
                       struct error *error);

report_writer gprof_write;
report_writer prof_write;
report_writer lines_write;
report_writer inlines_write;
report_writer files_write;
report_writer source_write;
report_writer disassembly_write;

#endif
