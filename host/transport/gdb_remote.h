/* A connection to a GDB server: packets, their acknowledgements, and the target's memory. */
#ifndef TRANSPORT_GDB_REMOTE_H
#define TRANSPORT_GDB_REMOTE_H

#include "os/stream.h"
#include "transport/debug_link.h"
#include "transport/server_address.h"

struct gdb_remote {
    struct server_address address;
    struct stream *stream;
    bool *broken;
    bool acknowledging;
    bool offers_non_stop;
    struct buffer *monitor_text; /* if set, gets the console text that arrives */
    size_t packet_bytes;         /* the most that the server takes */
    struct buffer input;
    struct buffer sent; /* the last packet, in case it is refused */
    struct buffer payload;
};

/* Sets `*broken` whenever the connection fails. Close the remote even if this fails. */
bool gdb_remote_open(struct gdb_remote *remote, const struct server_address *address, bool *broken,
                     struct error *error);
void gdb_remote_close(struct gdb_remote *remote);

/* Marks the connection as broken, puts the server's name before the error, and returns false. */
bool gdb_remote_fail(struct gdb_remote *remote, struct error *error);

bool gdb_remote_send(struct gdb_remote *remote, const char *payload, struct error *error);
bool gdb_remote_interrupt(struct gdb_remote *remote, struct error *error);

/* Waits for a packet other than console text. STREAM_TIMEOUT leaves the connection sound. */
enum stream_status gdb_remote_receive(struct gdb_remote *remote, double deadline,
                                      struct error *error);

/* The packet last received, which lasts until the next. */
const char *gdb_remote_reply(const struct gdb_remote *remote);

/* Sends a packet and returns the reply, or NULL. Only `?` and vAttach are answered by a stop. */
const char *gdb_remote_ask(struct gdb_remote *remote, struct error *error, const char *format, ...)
    PRINTF_LIKE(3);

/* Runs a `monitor` command, and appends what it prints. False only if the connection fails. */
bool gdb_remote_monitor(struct gdb_remote *remote, const char *command, struct buffer *text,
                        struct error *error);

bool gdb_remote_read(struct gdb_remote *remote, uint64_t address, void *data, size_t size,
                     struct error *error);
bool gdb_remote_write(struct gdb_remote *remote, uint64_t address, const void *data, size_t size,
                      struct error *error);

#endif
