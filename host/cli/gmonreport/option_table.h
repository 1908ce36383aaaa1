/* Every option of gmonreport, with its help. */
#ifndef CLI_GMONREPORT_OPTION_TABLE_H
#define CLI_GMONREPORT_OPTION_TABLE_H

#include "cli/options.h"

enum {
    OPTION_FORMAT = OPTION_FIRST_LONG,
    OPTION_DIFF,
    OPTION_FAIL_ABOVE,
    OPTION_FAIL_LONGEST,
    OPTION_PER,
    OPTION_BUDGET,
    OPTION_REGION,
    OPTION_STACK_LIMIT,
    OPTION_BYTES,
    OPTION_LINK_MAP,
    OPTION_TASK,
    OPTION_HANDLER,
    OPTION_CORE,
    OPTION_ALSO,
    OPTION_PREFIX_MAP,
    OPTION_NO_SUMMARY,
    OPTION_DEMANGLE,
    OPTION_NO_DEMANGLE,
    OPTION_INLINE_FILE_NAMES,
};

extern const struct option_row option_table[];
extern const size_t option_table_count;

/* One screen of examples, or else every option and format. */
void print_help(bool everything);

#endif
