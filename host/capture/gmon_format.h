/* Constants of the GNU gmon.out format, for its reader and its writer. */
#ifndef CAPTURE_GMON_FORMAT_H
#define CAPTURE_GMON_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#define GMON_MAGIC "gmon"
#define GMON_VERSION 1
#define GMON_SIGNATURE "bPrf" /* ours, in the header's spare bytes */
#define GMON_DIMENSION_BYTES 15

/* We write an arc's source this far before the return address, inside the call instruction. GNU
 * gprof then names the right caller and line even when the call is a function's last instruction.
 */
#define GMON_CALL_OFFSET 2

enum gmon_tag {
    GMON_TAG_HISTOGRAM,
    GMON_TAG_ARC,
    GMON_TAG_BLOCKS,
};

/* The file does not state its word size or byte order: they are those of the ELF. */
struct gmon_target {
    unsigned address_bytes; /* 4 or 8 */
    bool big_endian;
};

#endif
