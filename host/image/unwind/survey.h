/* How to unwind at every instruction and every return address of a program, and how much stack each
 * of its routines takes. */
#ifndef IMAGE_UNWIND_SURVEY_H
#define IMAGE_UNWIND_SURVEY_H

#include "base/index_map.h"
#include "image/unwind/flow.h"

struct site {
    uint32_t key; /* an instruction's address, or a return address plus one */
    struct ways ways;
    uint32_t depth;    /* the bytes of the frame here; */
    bool depth_varies; /* or the least that it has */
    bool new_stack;
    bool starts_function;
    bool doubtful; /* any other account of this key wins */
};

/* The code that can be reached from an entry point: a function's start, or a call's target. */
struct routine {
    uint32_t address;
    uint8_t link;
    bool called;
    bool tail_called;
    bool reached_by_call; /* called, or tail called from a routine that is reached so */
    bool returns;
    bool switches;     /* it changes stacks, or ends in a routine that does */
    bool depth_varies; /* by alloca or the like, or the analysis lost track */
    bool unmasks;
    bool floats;
    bool sets_main_sp;
    uint32_t deepest;     /* bytes */
    uint32_t only_caller; /* the return address, if there is just one call of it; else 0 */
    size_t first_site;    /* while the survey is made, its sites reach to the next routine's */
    size_t first_departure;
    size_t departure_count;
};

struct survey {
    VECTOR(struct site) sites; /* sorted, one for each key */
    VECTOR(struct routine) routines;
    struct index_map routine_index; /* by address */
    VECTOR(struct departure) departures;
    uint32_t pmp_entries; /* how many the code configures */
};

void survey_make(struct survey *survey, const struct code *code);
void survey_free(struct survey *survey);

/* NULL if there is none. */
struct site *survey_site(const struct survey *survey, uint32_t key);
struct routine *survey_routine(const struct survey *survey, uint32_t address);

/* The routine at the start of the function that holds the address, or NULL. */
struct routine *survey_routine_around(const struct survey *survey, const struct code *code,
                                      uint32_t address);

#endif
