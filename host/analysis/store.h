/* What the files of this folder share: the private part of a profile, and the steps that build it.
 */
#ifndef ANALYSIS_STORE_H
#define ANALYSIS_STORE_H

#include "analysis/code_reader.h"
#include "analysis/profile.h"

/* Code that belongs to one row and one of the image's functions. */
struct unit {
    uint64_t start;
    uint64_t end;
    uint32_t row;
    uint32_t function;
};

/* A frame of the capture. A handler's stack starts at <interrupt>: what it broke into did not call
 * it, and is not charged for it. */
struct stack_frame {
    uint64_t address; /* inside the call */
    uint32_t parent;
    uint32_t row; /* NO_INDEX for a frame of the runtime, which is left out */
};

/* A sample that passed the filter, and is not overhead. */
struct kept_sample {
    uint64_t pc;
    double seconds;
    double events;
    uint32_t context; /* in the capture */
    uint32_t caller;
    uint32_t code_row; /* where the PC is */
    uint32_t row;      /* the same, or <idle> or <masked> */
};

struct profile_store {
    VECTOR(struct unit) units; /* by address */
    VECTOR(struct stack_frame) frames;
    VECTOR(struct kept_sample) samples;
    VECTOR(const char *) context_names; /* as the capture numbers them */
    VECTOR(char *) strings;
    uint32_t first_pseudo_row;
    bool mangled;
};

/* Calls or time between two rows. Those of one pair are summed into an edge. */
struct link {
    uint64_t rows; /* the caller in the high half */
    uint64_t calls;
    double self;
    double children;
};

struct builder {
    struct profile *profile;
    const struct capture *capture;
    const struct profile_options *options;
    struct code_reader code;
    uint32_t *entry_rows; /* for each of the image's functions, the row that its calls go to */
    uint8_t *marks;       /* for each row */
    VECTOR(struct link) links;

    /* Evidence for the diagnoses. */
    double blocked_seconds; /* masked time that did not end where interrupts are unmasked */
    double blocked_events;
    uint64_t unknown_calls;
    uint64_t clobbered_calls; /* those of them whose callee had lost its return address */
};

/* The edge from the row's caller number `i`. */
static inline const struct profile_edge *edge_into(const struct profile *profile, uint32_t row,
                                                   uint32_t i)
{
    uint32_t at = profile->rows.items[row].callers.first + i;
    return &profile->edges.items[profile->edges_by_callee.items[at]];
}

static inline uint32_t pseudo_row(const struct profile *profile, enum profile_row_kind kind)
{
    return profile->store->first_pseudo_row + kind - PROFILE_IDLE;
}

static inline uint64_t link_rows(uint32_t caller, uint32_t callee)
{
    return (uint64_t)caller << 32 | callee;
}

/* The profile frees the text. */
const char *profile_keep(struct profile *profile, char *text);
const struct unit *profile_unit_at(const struct profile *profile, uint64_t address);

/* What a full table adds to the sampling noise: a variance in seconds squared, and the doubt about
 * time that a histogram gave to one PC on behalf of its whole line of code. */
void intervals_add_variance(struct profile_row *row, double variance);
void intervals_add_line(struct builder *builder, uint64_t pc, double seconds);
void intervals_finish(struct profile *profile, double count);

/* In the order in which they run. */
bool rows_build(struct builder *builder, struct error *error);
bool contexts_select(struct builder *builder, struct error *error);
void samples_charge(struct builder *builder);
void contexts_finish(struct builder *builder);
void calls_link(struct builder *builder);
void stacks_measure(struct builder *builder);
void graph_build(struct builder *builder);
void graph_propagate(struct builder *builder);
void diagnoses_add(struct builder *builder);

#endif
