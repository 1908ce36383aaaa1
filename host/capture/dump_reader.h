/* Reads the packets that the runtime writes, as they arrive, into a recording. */
#ifndef CAPTURE_DUMP_READER_H
#define CAPTURE_DUMP_READER_H

#include "capture/recording.h"

/* The packets of several cores may come in any mixture, so each has its own. */
struct incoming_dump {
    bool open; /* between BEGIN and END */
    uint32_t version;
    uint32_t control_address;
    uint32_t memory_packets;
    struct buffer memory; /* for each MEMORY packet: its size in bytes, then its payload */
};

struct dump_reader {
    struct recording recording;
    bool trusting; /* set it to take the packets of an emulator, which have no checksum */

    struct buffer unread; /* the start of a packet */
    uint64_t offset;      /* of that packet in the stream */
    struct incoming_dump incoming[BAREPROF_MOST_CORES];
};

void dump_reader_init(struct dump_reader *reader, struct recording_check check);
void dump_reader_free(struct dump_reader *reader);

/* Whether a file starts as the runtime's semihosting file does. */
bool dump_recognize(const void *data, size_t size);

/* Takes the next bytes, split anywhere. After an error, what is unfinished is dropped and the
 * reader waits for the next dump to begin, so a console's reader can go on feeding whole packets.
 */
bool dump_reader_feed(struct dump_reader *reader, const void *data, size_t size,
                      struct error *error);

/* A packet's kind, without the bits for its core and its checksum. */
uint32_t dump_packet_kind(uint32_t head);

/* Whether the core that this packet is of has begun a dump. */
bool dump_reader_has_begun(const struct dump_reader *reader, uint32_t head);

/* Whether any dump is under way. */
bool dump_reader_unfinished(const struct dump_reader *reader);

#endif
