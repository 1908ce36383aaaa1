#include "os/stream.h"

#include <string.h>

#include "os/clock.h"
#include "os/loop.h"
#include "os/serial.h"

/* Reading pauses here until the owner catches up, so a flood cannot fill the memory. */
#define BACKLOG_LIMIT ((size_t)4 << 20)

struct stream {
    union uv_any_handle peer;
    union uv_any_handle listener;
    uv_file polled; /* a Windows serial port, which libuv cannot watch; otherwise -1 */
    struct buffer received;
    bool ready; /* there is data, or `failure` */
    int failure;
};

/* The state of one connect or write. */
struct completion {
    bool done;
    int result;
};

static struct stream *stream_create(void)
{
    struct stream *stream = memory_allocate(1, sizeof *stream);
    stream->polled = -1;
    survive_failed_writes();
    return stream;
}

static void close_handle(union uv_any_handle *handle)
{
    if (handle->handle.type != UV_UNKNOWN_HANDLE) {
        loop_close(handle);
        memset(handle, 0, sizeof *handle);
    }
}

void stream_close(struct stream *stream)
{
    if (stream != NULL) {
        close_handle(&stream->listener);
        close_handle(&stream->peer);
        if (stream->polled >= 0) {
            FS(close, stream->polled);
        }
        buffer_free(&stream->received);
        free(stream);
    }
}

static struct stream *checked(struct stream *stream, int result, const char *subject,
                              struct error *error)
{
    if (result < 0) {
        loop_error(error, subject, result);
        stream_close(stream);
        return NULL;
    }
    return stream;
}

static void on_read(uv_stream_t *peer, ssize_t size, const uv_buf_t *buffer)
{
    struct stream *stream = (struct stream *)peer;
    if (size < 0) {
        stream->failure = (int)size;
    } else {
        buffer_append(&stream->received, buffer->base, (size_t)size);
    }
    if (size < 0 || stream->received.size >= BACKLOG_LIMIT) {
        uv_read_stop(peer);
    }
    stream->ready |= size != 0;
}

static int start_reading(struct stream *stream)
{
    return uv_read_start(&stream->peer.stream, loop_allocate, on_read);
}

/* Closing is the only way to cancel a request that is late. */
static int await(struct stream *stream, struct completion *completion, double deadline)
{
    if (loop_wait(&completion->done, deadline)) {
        return completion->result;
    }
    close_handle(&stream->peer);
    return UV_ETIMEDOUT;
}

static void on_connect(uv_connect_t *request, int result)
{
    *(struct completion *)request->data = (struct completion){true, result};
}

static int connect_to(struct stream *stream, const struct sockaddr *address, double deadline)
{
    struct completion completion = {0};
    uv_connect_t request = {.data = &completion};
    close_handle(&stream->peer);
    uv_tcp_init(loop_get(), &stream->peer.tcp);
    uv_tcp_nodelay(&stream->peer.tcp, 1);
    int result = uv_tcp_connect(&request, &stream->peer.tcp, address, on_connect);
    result = result < 0 ? result : await(stream, &completion, deadline);
    return result < 0 ? result : start_reading(stream);
}

struct stream *stream_connect(const char *host, uint16_t port, double deadline, struct error *error)
{
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    struct stream *stream = stream_create();
    uv_getaddrinfo_t lookup;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    int result = uv_getaddrinfo(loop_get(), &lookup, NULL, host, service, &hints);
    if (result == 0) {
        const struct addrinfo *candidate = lookup.addrinfo;
        do {
            result = connect_to(stream, candidate->ai_addr, deadline);
            candidate = candidate->ai_next;
        } while (result < 0 && candidate != NULL);
        uv_freeaddrinfo(lookup.addrinfo);
    }
    char *name = string_format("%s:%u", host, port);
    stream = checked(stream, result, name, error);
    free(name);
    return stream;
}

static void on_connection(uv_stream_t *listener, int result)
{
    struct stream *stream = listener->data;
    if (result < 0 || stream->peer.handle.type != UV_UNKNOWN_HANDLE) {
        return;
    }
    if (listener->type == UV_TCP) {
        uv_tcp_init(listener->loop, &stream->peer.tcp);
        uv_tcp_nodelay(&stream->peer.tcp, 1);
    } else {
        uv_pipe_init(listener->loop, &stream->peer.pipe, 0);
    }
    uv_accept(listener, &stream->peer.stream);
    start_reading(stream);
}

static int start_listening(struct stream *stream)
{
    stream->listener.handle.data = stream;
    return uv_listen(&stream->listener.stream, 1, on_connection);
}

struct stream *stream_listen(uint16_t *port, struct error *error)
{
    struct stream *stream = stream_create();
    struct sockaddr_in address;
    int size = sizeof address;
    uv_tcp_t *listener = &stream->listener.tcp;
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_init(loop_get(), listener);
    int result = uv_tcp_bind(listener, (struct sockaddr *)&address, 0);
    result = result < 0 ? result : start_listening(stream);
    result = result < 0 ? result : uv_tcp_getsockname(listener, (struct sockaddr *)&address, &size);
    *port = ntohs(address.sin_port);
    return checked(stream, result, "cannot listen on 127.0.0.1", error);
}

#ifdef _WIN32

static int adopt(struct stream *stream, uv_file file)
{
    stream->polled = file;
    return 0;
}

static int create_fifo(struct stream *stream, const char *folder, const char *name, char **path)
{
    *path = string_format("\\\\.\\pipe\\%s-%s", strrchr(folder, '/') + 1, name);
    uv_pipe_init(loop_get(), &stream->listener.pipe, 0);
    int result = uv_pipe_bind(&stream->listener.pipe, *path);
    return result < 0 ? result : start_listening(stream);
}

#else

static int adopt(struct stream *stream, uv_file file)
{
    uv_pipe_init(loop_get(), &stream->peer.pipe, 0);
    int result = uv_pipe_open(&stream->peer.pipe, file);
    return result < 0 ? result : start_reading(stream);
}

/* Opened for writing too, so that it does not end when the child closes it. */
static int create_fifo(struct stream *stream, const char *folder, const char *name, char **path)
{
    *path = string_format("%s/%s", folder, name);
    uv_file file = mkfifo(*path, 0600) == 0 ? FS(open, *path, UV_FS_O_RDWR | UV_FS_O_NONBLOCK, 0)
                                            : uv_translate_sys_error(errno);
    return file < 0 ? file : adopt(stream, file);
}

#endif

struct stream *stream_open_serial(const char *device, uint32_t baud, struct error *error)
{
    uv_file file = serial_open(device, baud, error);
    if (file < 0) {
        return NULL;
    }
    struct stream *stream = stream_create();
    return checked(stream, adopt(stream, file), device, error);
}

struct stream *stream_open_fifo(const char *folder, const char *name, char **path,
                                struct error *error)
{
    struct stream *stream = stream_create();
    int result = create_fifo(stream, folder, name, path);
    return checked(stream, result, *path, error);
}

static void poll_file(struct stream *stream, double deadline)
{
    for (;;) {
        uv_buf_t piece;
        loop_allocate(NULL, 0, &piece);
        int size = FS(read, stream->polled, &piece, 1, -1);
        stream->failure = MIN(size, 0);
        buffer_append(&stream->received, piece.base, (size_t)MAX(size, 0));
        if (size != 0 || clock_now() >= deadline) {
            return;
        }
        clock_pause(0.01);
    }
}

static bool broken(const struct stream *stream, struct error *error)
{
    return error_set(error, "%s",
                     stream->failure == UV_EOF ? "the connection was closed"
                                               : uv_strerror(stream->failure));
}

enum stream_status stream_read(struct stream *stream, struct buffer *bytes, double deadline,
                               struct error *error)
{
    if (stream->polled >= 0) {
        poll_file(stream, deadline);
    } else {
        loop_wait(&stream->ready, deadline);
    }
    size_t size = stream->received.size;
    if (size > 0) {
        buffer_append(bytes, stream->received.data, size);
        buffer_consume(&stream->received, size);
        stream->ready = stream->failure != 0;
        if (size >= BACKLOG_LIMIT && stream->failure == 0) {
            start_reading(stream);
        }
        return STREAM_DATA;
    }
    if (stream->failure != 0) {
        broken(stream, error);
        return STREAM_CLOSED;
    }
    error_set(error, "no answer in time");
    return STREAM_TIMEOUT;
}

static void on_write(uv_write_t *request, int result)
{
    *(struct completion *)request->data = (struct completion){true, result};
}

static int write_all(struct stream *stream, uv_buf_t bytes, double deadline)
{
    if (stream->peer.handle.type == UV_UNKNOWN_HANDLE) {
        return UV_ENOTCONN;
    }
    int sent = uv_try_write(&stream->peer.stream, &bytes, 1);
    if (sent < 0 && sent != UV_EAGAIN) {
        return sent;
    }
    sent = MAX(sent, 0);
    bytes = uv_buf_init(bytes.base + sent, (unsigned)bytes.len - (unsigned)sent);
    if (bytes.len == 0) {
        return 0;
    }
    struct completion completion = {0};
    uv_write_t request = {.data = &completion};
    int result = uv_write(&request, &stream->peer.stream, &bytes, 1, on_write);
    return result < 0 ? result : await(stream, &completion, deadline);
}

bool stream_write(struct stream *stream, const void *data, size_t size, double deadline,
                  struct error *error)
{
    int result = write_all(stream, uv_buf_init((char *)data, (unsigned)size), deadline);
    if (result < 0) {
        stream->failure = result == UV_EPIPE ? UV_EOF : result;
        stream->ready = true;
        return broken(stream, error);
    }
    return true;
}
