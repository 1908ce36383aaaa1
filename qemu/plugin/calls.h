/* Follows jumps, calls and returns within the running task. Each moves `machine.at` to `next`. */
#ifndef PLUGIN_CALLS_H
#define PLUGIN_CALLS_H

#include "machine.h"

/* Works out what the last instruction did, and keeps that as a step where it will hold again. */
void calls_follow(const struct block *next);

void calls_take_step(const struct step *step);

/* `next` is at the return address of the top frame. */
void calls_return(const struct block *next);

/* Goes on where nothing is known of the callers. */
void calls_lose_track(const struct block *next);

/* These two leave `machine.at` alone. */
struct frame *calls_push(enum frame_kind kind, uint64_t return_address, struct visit *from,
                         struct link *link);
void calls_unwind_to(size_t depth);

/* The index of the innermost frame that is a handler's or the root. */
size_t calls_base(const struct task *task);

/* Whether the last instruction of `from` names `next` as a place to go on at. */
bool calls_leads_to(const struct block *from, const struct block *next);

#endif
