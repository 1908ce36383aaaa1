/* The host's side of the protocol in bareprof_format.h: starts a fresh profile, empties the ring
 * while the target runs, and puts the runtime back as it was. It has no clock and
 * never waits. Unless `write_failed`, a call that fails has changed nothing and may be repeated. */
#ifndef CAPTURE_DRAIN_H
#define CAPTURE_DRAIN_H

#include "capture/drain_state.h"

/* For a runtime that is halted as it is about to start: everything from then on will be kept. */
bool drain_prepare(const struct target_memory *memory, const struct drain_settings *settings,
                   struct error *error);

/* `control` must be known to be the ELF's, tables and all: they will be written to. */
void drain_init(struct drain *drain, struct target_memory *memory,
                const struct drain_settings *settings, const struct bareprof_control *control,
                bool prepared);
void drain_free(struct drain *drain);

/* Reads the control block, as each visit to the target must first. After a reboot, what has been
 * gathered is all that there will be. */
bool drain_look(struct drain *drain, bool *rebooted, struct error *error);

/* Takes the next step, if the runtime has answered the last. */
bool drain_advance(struct drain *drain, bool finish, struct error *error);

/* Reads the calls, timings and names so far, against the loss of the target. */
bool drain_refresh(struct drain *drain, struct error *error);

enum drain_standstill {
    DRAIN_NO_SAMPLES, /* the CPU may still be making calls */
    DRAIN_HALTED,
    DRAIN_HALTED_IN_RUNTIME, /* perhaps in the middle of a sample */
};

/* Ends with what a runtime holds that does not answer. Nothing is wiped. */
bool drain_read_as_it_stands(struct drain *drain, enum drain_standstill standstill,
                             struct error *error);

/* Gives up: takes back a pause or a rate, as far as that can be done without an answer. */
void drain_withdraw(struct drain *drain);

/* Most timers run on while the CPU is halted, and the runtime takes that for masked time. */
void drain_note_halt(struct drain *drain, uint64_t pc, double seconds);

/* Adds all that has been gathered to a capture. */
bool drain_result(const struct drain *drain, struct capture *capture, struct error *error);

/* The mean time between samples; 0 if the runtime has no timer. */
double drain_period_seconds(const struct drain *drain);

#endif
