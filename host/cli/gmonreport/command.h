/* What the command line asks for. */
#ifndef CLI_GMONREPORT_COMMAND_H
#define CLI_GMONREPORT_COMMAND_H

#include "analysis/gate.h"
#include "analysis/options.h"
#include "analysis/stack_use/stack_use.h"
#include "analysis/timeline/budget.h"
#include "cli/gmonreport/words.h"
#include "report/gprof/gprof.h"

enum command_action {
    COMMAND_REPORT,
    COMMAND_HELP,
    COMMAND_FULL_HELP,
    COMMAND_VERSION,
};

typedef VECTOR(const char *) text_list;

/* A firmware, and profiles of it to be summed. */
struct build_paths {
    const char *elf;
    text_list profiles;
};

struct command {
    enum command_action action;
    struct build_paths current;
    struct build_paths earlier; /* no ELF without --diff */
    const char *format;         /* these four are NULL if not given */
    const char *per;
    const char *output;
    const char *symbol_list;
    text_list also; /* further ELFs, beside both builds */
    enum gmon_layout layout;
    bool file_info;
    bool sum;
    bool debug;

    struct profile_options analysis; /* the switches only */
    text_list contexts;
    text_list regions;
    VECTOR(struct gate) gates;
    VECTOR(struct budget) budgets;
    VECTOR(struct stack_limit) stack_limits;
    struct placement_options placement;
    struct symspec_list dropped_callers; /* pairs, with the next */
    struct symspec_list dropped_callees;

    struct gprof_options gprof;
    word_list folders;
    text_list prefix_maps;

    word_list words; /* what the texts above point into */
};

/* Free the command whether or not this succeeds. */
bool command_parse(struct command *command, char *const *arguments, struct error *error);
void command_free(struct command *command);

#define COMMAND_SYMSPEC_LISTS 12

/* Every list of symspecs that the command holds. */
void command_symspec_lists(struct command *command,
                           struct symspec_list *lists[COMMAND_SYMSPEC_LISTS]);

#endif
