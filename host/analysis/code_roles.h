/* Tells the firmware's own instructions from the profiler's, and from sleep. */
#ifndef ANALYSIS_CODE_ROLES_H
#define ANALYSIS_CODE_ROLES_H

#include "analysis/code_reader.h"

enum code_role {
    CODE_ORDINARY,
    CODE_OVERHEAD,     /* the profiler, or the sequence that calls one of its hooks */
    CODE_IDLE,         /* where an interrupt finds a core that was asleep */
    CODE_AFTER_UNMASK, /* where one finds a core that had held it off */
};

/* Ask in order of address, so that each function is decoded once. */
enum code_role code_role_at(struct code_reader *reader, uint32_t function, uint64_t pc);

#endif
