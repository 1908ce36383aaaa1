/* What gmonpull shows while it runs: a status line on a terminal, or the table of --live. */
#ifndef CLI_GMONPULL_PROGRESS_H
#define CLI_GMONPULL_PROGRESS_H

#include "pull/pull.h"

extern const struct pull_observer progress_observer;

/* Appends "1,500 samples in 1.50 s, 2,880 calls". */
void progress_describe(struct buffer *text, const struct capture *capture);

/* Takes the display away, and ends an unfinished line. Call it before program_say. */
void progress_clear(void);

#endif
