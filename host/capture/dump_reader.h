/* Reads the records that the runtime writes, as they arrive, in memory that does not grow with the
 * length of the run. Where there are several dumps, the last whole one counts. */
#ifndef CAPTURE_DUMP_READER_H
#define CAPTURE_DUMP_READER_H

#include "capture/snapshot.h"

struct dump_reader;

struct dump_reader *dump_reader_create(void);
void dump_reader_destroy(struct dump_reader *reader);

/* Whether a file starts as the runtime's semihosting file does. */
bool dump_recognize(const void *data, size_t size);

/* Takes the next bytes, split anywhere. After an error, what is unfinished is dropped and the
 * reader waits for the next dump to begin, so a console's reader can go on feeding whole records.
 */
bool dump_reader_feed(struct dump_reader *reader, const void *data, size_t size,
                      struct error *error);

/* How many whole dumps have arrived, and whether another is under way. */
unsigned dump_reader_count(const struct dump_reader *reader);
bool dump_reader_unfinished(const struct dump_reader *reader);

/* The last whole dump, or NULL. */
const struct snapshot *dump_reader_snapshot(const struct dump_reader *reader);

/* Adds the samples and calls that were sent because the tables had no room. A whole capture is
 * these, then snapshot_to_capture. The snapshot may be the reader's, or one read from memory. */
bool dump_reader_add_spilled(const struct dump_reader *reader, const struct snapshot *snapshot,
                             struct capture *capture, struct error *error);

#endif
