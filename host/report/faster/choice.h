/* Chooses the pieces that put the most time into so many bytes. */
#ifndef REPORT_FASTER_CHOICE_H
#define REPORT_FASTER_CHOICE_H

#include "report/faster/pieces.h"

struct choice {
    VECTOR(uint32_t) pieces;
    uint64_t bytes; /* at most, with veneers */
    double seconds;
    double worth; /* `seconds`, less the detours of calls between flash and RAM */
};

struct chooser;

struct chooser *chooser_create(const struct pieces *pieces);
void chooser_destroy(struct chooser *chooser);

/* Release the choice's list with VECTOR_FREE. */
struct choice chooser_choose(struct chooser *chooser, uint64_t budget);

#endif
