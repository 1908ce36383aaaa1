#include "transport/gdb_remote.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "base/memory.h"
#include "os/clock.h"
#include "transport/gdb_packet.h"

enum {
    SMALLEST_PACKET = 64,
    UNSTATED_PACKET = 400,   /* what GDB itself assumes */
    LARGEST_PACKET = 0x2000, /* keeps a slow probe's reply inside the time limit */
    WRITE_HEADER_BYTES = 32,
    MOST_REPEATS = 4,
    MOST_MONITOR_BYTES = 4096,
};

bool gdb_remote_fail(struct gdb_remote *remote, struct error *error)
{
    *remote->broken = true;
    return error_prefix(error, "GDB server at %s:%u", remote->address.host, remote->address.port);
}

static bool put(struct gdb_remote *remote, const void *data, size_t size, struct error *error)
{
    if (*remote->broken) {
        error_set(error, "the connection has failed");
    } else if (stream_write(remote->stream, data, size, clock_now() + DEBUG_REPLY_SECONDS, error)) {
        return true;
    }
    return gdb_remote_fail(remote, error);
}

bool gdb_remote_send(struct gdb_remote *remote, const char *payload, struct error *error)
{
    remote->sent.size = 0;
    gdb_put_packet(&remote->sent, payload);
    return put(remote, remote->sent.data, remote->sent.size, error);
}

bool gdb_remote_interrupt(struct gdb_remote *remote, struct error *error)
{
    return put(remote, "\x03", 1, error);
}

const char *gdb_remote_reply(const struct gdb_remote *remote)
{
    return (const char *)remote->payload.data;
}

/* Answers a token that is not a sound packet. */
static bool recover(struct gdb_remote *remote, enum gdb_token token, unsigned repeats,
                    struct error *error)
{
    if (repeats > MOST_REPEATS || (token == GDB_DAMAGED && !remote->acknowledging)) {
        error_set(error, "packets arrive damaged");
        return gdb_remote_fail(remote, error);
    }
    if (token == GDB_DAMAGED) {
        return put(remote, "-", 1, error);
    }
    return !remote->acknowledging || put(remote, remote->sent.data, remote->sent.size, error);
}

static void keep_console_text(struct gdb_remote *remote)
{
    char text[256];
    if (remote->monitor_text != NULL && remote->monitor_text->size < MOST_MONITOR_BYTES) {
        size_t size = gdb_parse_hex(gdb_remote_reply(remote) + 1, text, sizeof text);
        buffer_append(remote->monitor_text, text, size);
    }
}

enum stream_status gdb_remote_receive(struct gdb_remote *remote, double deadline,
                                      struct error *error)
{
    for (unsigned repeats = 0, reads = 0;;) {
        enum gdb_token token = gdb_next_token(&remote->input, &remote->payload);
        if (token == GDB_PACKET) {
            /* A server may close after its last packet, which counts all the same. */
            if (remote->acknowledging) {
                stream_write(remote->stream, "+", 1, clock_now() + DEBUG_REPLY_SECONDS, error);
            }
            if (!gdb_is_console_text(gdb_remote_reply(remote))) {
                return STREAM_DATA;
            }
            keep_console_text(remote);
        } else if (token != GDB_INCOMPLETE) {
            if (!recover(remote, token, ++repeats, error)) {
                return STREAM_CLOSED;
            }
        } else if (reads++ > 0 && clock_now() > deadline) {
            error_set(error, "no answer in time");
            return STREAM_TIMEOUT;
        } else {
            enum stream_status status =
                stream_read(remote->stream, &remote->input, deadline, error);
            if (status == STREAM_CLOSED) {
                gdb_remote_fail(remote, error);
            }
            if (status != STREAM_DATA) {
                return status;
            }
        }
    }
}

static const char *exchange(struct gdb_remote *remote, const char *request, struct error *error)
{
    bool wants_stop = request[0] == '?' || strncmp(request, "vAttach", 7) == 0;
    double deadline = clock_now() + DEBUG_REPLY_SECONDS;
    if (!gdb_remote_send(remote, request, error)) {
        return NULL;
    }
    enum stream_status status;
    while ((status = gdb_remote_receive(remote, deadline, error)) == STREAM_DATA) {
        if (wants_stop || !gdb_is_stop(gdb_remote_reply(remote))) {
            return gdb_remote_reply(remote);
        }
        if (clock_now() > deadline) {
            error_set(error, "no answer in time");
            break;
        }
    }
    if (status != STREAM_CLOSED) {
        gdb_remote_fail(remote, error);
    }
    return NULL;
}

const char *gdb_remote_ask(struct gdb_remote *remote, struct error *error, const char *format, ...)
{
    char request[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(request, sizeof request, format, arguments);
    va_end(arguments);
    return exchange(remote, request, error);
}

bool gdb_remote_monitor(struct gdb_remote *remote, const char *command, struct buffer *text,
                        struct error *error)
{
    struct buffer digits = {0};
    gdb_put_hex(&digits, command, strlen(command));
    buffer_extend(text, 0);
    remote->monitor_text = text;
    bool ok = gdb_remote_ask(remote, error, "qRcmd,%s", (const char *)digits.data) != NULL;
    remote->monitor_text = NULL;
    buffer_free(&digits);
    return ok;
}

static bool refuse(const char *action, uint64_t address, const char *reply, struct error *error)
{
    return error_set(error, "the GDB server could not %s at 0x%08" PRIx64 ": it answered '%.24s'",
                     action, address, reply);
}

bool gdb_remote_read(struct gdb_remote *remote, uint64_t address, void *data, size_t size,
                     struct error *error)
{
    size_t most = (remote->packet_bytes - 4) / 2 / 4 * 4;
    for (size_t done = 0; done < size;) {
        size_t wanted = MIN(size - done, most);
        const char *reply =
            gdb_remote_ask(remote, error, "m%" PRIx64 ",%zx", address + done, wanted);
        if (reply == NULL) {
            return false;
        }
        size_t got = gdb_parse_hex(reply, (uint8_t *)data + done, wanted);
        if (got == 0) {
            return refuse("read", address + done, reply, error);
        }
        done += got < 4 ? got : got / 4 * 4; /* after a short reply, stay aligned */
    }
    return true;
}

bool gdb_remote_write(struct gdb_remote *remote, uint64_t address, const void *data, size_t size,
                      struct error *error)
{
    size_t most = (remote->packet_bytes - WRITE_HEADER_BYTES) / 2 / 4 * 4;
    for (size_t done = 0; done < size; done += most) {
        size_t count = MIN(size - done, most);
        struct buffer request = {0};
        buffer_printf(&request, "M%" PRIx64 ",%zx:", address + done, count);
        gdb_put_hex(&request, (const uint8_t *)data + done, count);
        const char *reply = exchange(remote, (const char *)request.data, error);
        buffer_free(&request);
        if (reply == NULL || strcmp(reply, "OK") != 0) {
            return reply != NULL && refuse("write", address + done, reply, error);
        }
    }
    return true;
}

bool gdb_remote_open(struct gdb_remote *remote, const struct server_address *address, bool *broken,
                     struct error *error)
{
    *remote = (struct gdb_remote){.address = *address, .broken = broken, .acknowledging = true};
    remote->stream =
        stream_connect(address->host, address->port, clock_now() + DEBUG_REPLY_SECONDS, error);
    if (remote->stream == NULL) {
        return error_append(error, ". Start the GDB server first, and check its port");
    }
    /* Without a list of features, probe-rs ends and pyOCD does not answer. */
    const char *features =
        put(remote, "+", 1, error) ? exchange(remote, "qSupported:hwbreak+", error) : NULL;
    if (features == NULL) {
        return error_append(error, ". Is that a GDB port, with no other debugger connected to it?");
    }

    const char *stated = strstr(features, "PacketSize=");
    unsigned long long bytes =
        stated != NULL ? strtoull(stated + strlen("PacketSize="), NULL, 16) : UNSTATED_PACKET;
    remote->packet_bytes = (size_t)MIN(MAX(bytes, SMALLEST_PACKET), LARGEST_PACKET);

    remote->offers_non_stop = strstr(features, "QNonStop+") != NULL;
    if (strstr(features, "QStartNoAckMode+") != NULL) {
        const char *reply = exchange(remote, "QStartNoAckMode", error);
        remote->acknowledging = reply == NULL || strcmp(reply, "OK") != 0;
    }
    return !*broken;
}

void gdb_remote_close(struct gdb_remote *remote)
{
    stream_close(remote->stream);
    buffer_free(&remote->input);
    buffer_free(&remote->sent);
    buffer_free(&remote->payload);
}
