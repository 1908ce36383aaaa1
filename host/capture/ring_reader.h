/* Decodes the words of one ring, whatever brought them, in memory that follows the number of
 * distinct samples and not the length of the run. */
#ifndef CAPTURE_RING_READER_H
#define CAPTURE_RING_READER_H

#include "capture/snapshot.h"
#include "capture/timeline_stream.h"

struct ring_reader {
    bool begun;
    uint32_t first;    /* the position of the first word taken, */
    uint32_t position; /* and that of the next one wanted */
    uint64_t events;

    struct buffer pending; /* words that no tag has ended yet */
    struct capture raw;    /* a sample's `pc` is the runtime's PC word, and `context` its tag */
    struct timeline_stream timeline;
};

void ring_reader_init(struct ring_reader *reader);
void ring_reader_free(struct ring_reader *reader);

/* The position from which the ring that `control` describes has words for this reader. */
uint32_t ring_reader_wants(const struct ring_reader *reader,
                           const struct bareprof_control *control);

/* Takes `size` bytes from `position` on, but for those that it has had. A record that a gap has
 * torn is dropped. `ends_record` says that the last word is a tag. */
bool ring_reader_feed(struct ring_reader *reader, uint32_t position, const uint8_t *bytes,
                      size_t size, bool ends_record, struct error *error);

/* Takes what is new in a snapshot's copy of the ring. */
bool ring_reader_feed_snapshot(struct ring_reader *reader, const struct snapshot *snapshot,
                               struct error *error);

/* Adds all that it has decoded to a capture. The snapshot gives the rates and the tasks' names. */
bool ring_reader_result(const struct ring_reader *reader, const struct snapshot *snapshot,
                        struct capture *capture, struct error *error);

#endif
