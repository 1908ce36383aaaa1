/* The control block of format 1, as dumps, logs and images of RAM hold it. Its tables are today's,
 * but for a narrower context in their tags. */
#ifndef CAPTURE_FORMAT1_CONTROL_H
#define CAPTURE_FORMAT1_CONTROL_H

#include "bareprof_format.h"
#include "capture/capture.h"

#define FORMAT1_CONTROL_BYTES 160u
#define FORMAT1_CONTEXT_BITS 9u

/* What today's control block has no place for. */
struct format1_rest {
    bool split;         /* a probe had made each half of the sample table a table of its own */
    double sample_cost; /* in ticks, as estimated. It lies inside the samples' periods. */
};

void format1_convert_control(const uint8_t bytes[FORMAT1_CONTROL_BYTES],
                             struct bareprof_control *control, struct format1_rest *rest);

/* The time in the sampling interrupt, once the capture has its samples. */
uint64_t format1_handler_ticks(const struct format1_rest *rest, const struct capture *capture);

#endif
