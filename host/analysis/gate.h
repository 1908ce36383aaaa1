/* Limits on how much slower the newer of two profiles may be. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "analysis/diff.h"

enum gate_kind {
    GATE_TOTAL,
    GATE_FUNCTION, /* with its callees */
    GATE_LONGEST_CALL,
};

struct gate {
    enum gate_kind kind;
    char *name;   /* of the function; NULL for the total */
    double limit; /* a fraction of the old figure */
};

/* From the best to the worst. */
enum gate_verdict {
    GATE_PASSED,
    GATE_CANNOT_TELL, /* the noise is above the limit, and could hide a rise beyond it */
    GATE_FAILED,
};

/* `text` is [FUNCTION=]PERCENT. `option` is for messages. Free the name, whatever the result. */
bool gate_parse(const char *option, const char *text, bool longest_call, struct gate *gate,
                struct error *error);

/* Fills in the figures that the gate looks at. Fails if a run has none. */
bool gate_measure(const struct diff *diff, const struct gate *gate, struct diff_row *figures,
                  struct error *error);

enum gate_verdict gate_judge(const struct gate *gate, const struct diff_row *figures);

#endif
