/* --format stack-use, and the verdict of --stack-limit. */
#ifndef REPORT_STACK_USE_H
#define REPORT_STACK_USE_H

#include "analysis/stack_use/stack_use.h"
#include "report/format.h"

report_writer stack_use_write;

/* Gives the worst verdict, and describes each limit that was not kept. Fails for an unknown name.
 */
bool stack_use_check_limits(const struct profile *profile, const struct report_options *options,
                            enum stack_verdict *verdict, struct buffer *complaint,
                            struct error *error);

#endif
