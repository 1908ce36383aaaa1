/* TCP connections, serial ports and pipes, as blocking calls with deadlines (see os/clock.h). */
#ifndef OS_STREAM_H
#define OS_STREAM_H

#include <stdint.h>

#include "base/buffer.h"

struct stream;

/* Tries each address of the host, with Nagle's algorithm off. Errors start with "host:port". */
struct stream *stream_connect(const char *host, uint16_t port, double deadline,
                              struct error *error);

/* A stream that will be the first connection to a free port of 127.0.0.1. Read before writing. */
struct stream *stream_listen(uint16_t *port, struct error *error);

/* Raw, 8N1, no flow control. A baud rate of 0 keeps the port's speed. For reading only. */
struct stream *stream_open_serial(const char *device, uint32_t baud, struct error *error);

/* A stream of whatever a child writes to the file `*path`, which takes no room on the disk. It is
 * a named pipe, in `folder` where the system keeps those in folders. Free the path. */
struct stream *stream_open_fifo(const char *folder, const char *name, char **path,
                                struct error *error);

/* Takes NULL too. */
void stream_close(struct stream *stream);

enum stream_status {
    STREAM_DATA,
    STREAM_TIMEOUT,
    STREAM_CLOSED, /* or broken */
};

/* Appends what has arrived, waiting for at least a byte. A deadline of 0 polls. Unless there is
 * data, the error says why in a few words, to which the caller adds the peer's name. */
enum stream_status stream_read(struct stream *stream, struct buffer *bytes, double deadline,
                               struct error *error);

bool stream_write(struct stream *stream, const void *data, size_t size, double deadline,
                  struct error *error);

#endif
