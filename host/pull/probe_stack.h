/* Call stacks of a halted target. */
#ifndef PULL_PROBE_STACK_H
#define PULL_PROBE_STACK_H

#include "capture/capture.h"
#include "image/image.h"
#include "transport/debug_link.h"

struct stack_reader;

struct stack_reader *stack_reader_create(const struct image *image,
                                         const struct target_memory *memory, struct error *error);

/* Takes NULL too. */
void stack_reader_destroy(struct stack_reader *reader);

/* Adds the callers to the capture, and returns the innermost, or NO_INDEX. */
uint32_t stack_reader_walk(struct stack_reader *reader, const struct debug_registers *registers,
                           struct capture *capture);

#endif
