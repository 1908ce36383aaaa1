/* The text of GDB's remote protocol. */
#ifndef TRANSPORT_GDB_PACKET_H
#define TRANSPORT_GDB_PACKET_H

#include "base/buffer.h"

#define GDB_MAX_PACKET_BYTES (1U << 20) /* as sent, and once expanded */

enum gdb_token {
    GDB_INCOMPLETE,
    GDB_PACKET,
    GDB_REFUSAL, /* the server asks for our last packet again */
    GDB_DAMAGED, /* a packet with a wrong checksum or encoding */
};

/* Takes the next token off the input, and all that comes before it. A packet's run lengths and
 * escapes are undone, and its payload is left in `payload`, NUL-terminated. */
enum gdb_token gdb_next_token(struct buffer *input, struct buffer *payload);

void gdb_put_packet(struct buffer *output, const char *payload);
void gdb_put_hex(struct buffer *text, const void *data, size_t size);

/* Decodes pairs of digits up to the end of `text`, or until `size` bytes are full. Returns the
 * number of bytes, or 0 if the text is anything else. */
size_t gdb_parse_hex(const char *text, void *data, size_t size);

/* A register, in the target's order. One that the server marks as unknown is 0. */
uint64_t gdb_parse_register(const char *text, size_t bytes);

bool gdb_is_stop(const char *payload);
bool gdb_is_exit(const char *payload);
bool gdb_is_console_text(const char *payload);

/* Walks a target description, which may come in several files. */
struct gdb_description {
    const char *at;
    unsigned next_number;
};

enum gdb_element {
    GDB_NO_MORE,
    GDB_REGISTER, /* its number is `next_number` less one */
    GDB_INCLUDE,
};

/* `name` is the register's, or the included file's. */
enum gdb_element gdb_next_element(struct gdb_description *description, char *name, size_t size);

#endif
