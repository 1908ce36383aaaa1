/* Decides whose time a sample stands for. */
#ifndef ANALYSIS_VERDICTS_H
#define ANALYSIS_VERDICTS_H

#include "analysis/builder.h"

enum verdict {
    VERDICT_OWN, /* that of the instruction at the PC */
    VERDICT_OVERHEAD,
    VERDICT_ASLEEP,

    /* From here on, the timer was held off. */
    VERDICT_MASKED,
    VERDICT_IDLE_OR_MASKED,
    VERDICT_HANDLER, /* that of a handler which the timer waited for */
    VERDICT_MASKED_OR_HANDLER,
    VERDICT_ANY_HANDLER, /* that of handlers which preempted the sampler */
};

/* Call once, after the contexts are listed. */
void verdicts_prepare(struct builder *builder);

/* Ask in order of address, so that each function is decoded once. */
enum verdict verdict_of(struct builder *builder, const struct capture_sample *sample);

#endif
