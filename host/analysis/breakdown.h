/* A profile's time by place in the source. Idle and masked time is in none of these. */
#ifndef ANALYSIS_BREAKDOWN_H
#define ANALYSIS_BREAKDOWN_H

#include "analysis/profile.h"

enum breakdown_kind {
    BREAKDOWN_LINES,   /* an item a row, file and innermost line */
    BREAKDOWN_INLINES, /* an item a source function, wherever it was inlined or called */
    BREAKDOWN_FILES,
};

struct breakdown_item {
    const char *name; /* the function; for files, the path or "<no source>" */
    uint32_t row;     /* NO_INDEX for files, and for a function that has only inlined copies */
    uint32_t file;    /* for image_file_path, or NO_INDEX */
    uint32_t line;    /* lines only; 0 if unknown */
    double seconds;
    double with_inlined; /* inlines only: `seconds` and all that was inlined into it */
    double events;
    double share;
};

struct breakdown {
    VECTOR(struct breakdown_item) items; /* longest first */
    VECTOR(char *) names;                /* owned */
};

/* Fails only on damaged debug data. The profile must outlive the result. */
bool breakdown_build(const struct profile *profile, enum breakdown_kind kind,
                     struct breakdown *breakdown, struct error *error);
void breakdown_free(struct breakdown *breakdown);

#endif
