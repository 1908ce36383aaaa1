/* What gmonpull shows while it runs: a status line on a terminal, or the table of --live. */
#ifndef CLI_GMONPULL_PROGRESS_H
#define CLI_GMONPULL_PROGRESS_H

#include "cli/gmonpull/pull.h"

/* Whether it is time for progress_show. Never true in a pipe, unless with --live. */
bool progress_due(const struct pull *pull);

/* Shows all that was gathered so far, which need not be `pull->capture`. */
void progress_show(const struct pull *pull, const struct capture *so_far);

/* Appends "1,500 samples in 1.50 s, 2,880 calls". */
void progress_describe(struct buffer *text, const struct capture *capture);

/* Sets the status line, for times when there are no numbers. Silent in a pipe. */
void progress_status(const char *format, ...) PRINTF_LIKE(1);

/* Passes on the firmware's or a server's own output. */
void progress_output(FILE *stream, const char *data, size_t size);

/* Takes the display away, and ends an unfinished line. Call it before program_say. */
void progress_clear(void);

#endif
