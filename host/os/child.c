#include "os/child.h"

#include <math.h>

#include "os/clock.h"
#include "os/guard.h"
#include "os/loop.h"

struct child {
    uv_process_t process;
    uv_pipe_t outputs[2];
    struct child_options options;
    struct guard *guard;
    struct child_exit outcome;
    bool ended;
    bool heard; /* output has come since this was cleared */
};

static void on_child_exit(uv_process_t *process, int64_t status, int signal_number)
{
    struct child *child = (struct child *)process;
    child->outcome = (struct child_exit){.status = (int)status, .signal = signal_number};
    child->ended = true;
}

static void on_output(uv_stream_t *pipe, ssize_t size, const uv_buf_t *buffer)
{
    struct child *child = pipe->data;
    if (size < 0) {
        uv_read_stop(pipe);
    } else if (size > 0 && child->options.output != NULL) {
        child->heard = true;
        child->options.output(child->options.context, pipe == (uv_stream_t *)&child->outputs[1],
                              buffer->base, (size_t)size);
    }
}

/* On Windows a detached child would outlive us, but a child inherits that Ctrl-C is ignored. */
static int spawn_beyond_ctrl_c(uv_process_t *process, uv_process_options_t *options)
{
#ifdef _WIN32
    SetConsoleCtrlHandler(NULL, TRUE);
    int result = uv_spawn(loop_get(), process, options);
    SetConsoleCtrlHandler(NULL, FALSE);
    return result;
#else
    options->flags |= UV_PROCESS_DETACHED;
    return uv_spawn(loop_get(), process, options);
#endif
}

/* True pipes, not libuv's socket pairs, which a child could not open as /dev/stdout. */
static int spawn(struct child *child)
{
    uv_stdio_container_t stdio[3] = {
        {.flags = child->options.share_stdin ? UV_INHERIT_FD : UV_IGNORE, .data.fd = 0}};
    int failure = 0;
    for (int i = 0; i < 2; i++) {
        uv_file ends[2] = {-1, -1};
        uv_pipe_init(loop_get(), &child->outputs[i], 0);
        child->outputs[i].data = child;
        int result = uv_pipe(ends, UV_NONBLOCK_PIPE, 0);
        if (result == 0) {
            uv_pipe_open(&child->outputs[i], ends[0]);
            uv_read_start((uv_stream_t *)&child->outputs[i], loop_allocate, on_output);
        }
        failure = MIN(failure, result);
        stdio[i + 1] = (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = ends[1]};
    }
    uv_process_options_t options = {.file = child->options.arguments[0],
                                    .args = (char **)child->options.arguments,
                                    .stdio = stdio,
                                    .stdio_count = 3,
                                    .exit_cb = on_child_exit};
    int result = spawn_beyond_ctrl_c(&child->process, &options);
    FS(close, stdio[1].data.fd);
    FS(close, stdio[2].data.fd);
    return failure < 0 ? failure : result;
}

struct child *child_start(const struct child_options *options, struct error *error)
{
    struct child *child = memory_allocate(1, sizeof *child);
    child->options = *options;
    int result = spawn(child);
    if (result < 0) {
        error_set(error, "cannot run %s: %s", options->arguments[0],
                  result == UV_ENOENT ? "it is not installed, or not in PATH"
                                      : uv_strerror(result));
        child->ended = true;
        child_destroy(child, 0);
        return NULL;
    }
    char *group = string_format("-%d", child->process.pid);
    child->guard = guard_post("kill -s KILL -- \"$1\"", group);
    free(group);
    return child;
}

bool child_wait(struct child *child, double deadline, struct child_exit *outcome)
{
    if (!loop_wait(&child->ended, deadline)) {
        return false;
    }
    /* Not until the pipes close: a grandchild may hold them. */
    do {
        child->heard = false;
        clock_wait_for_event(0);
    } while (child->heard);
    *outcome = child->outcome;
    return true;
}

/* To the whole group, since the program may be a script around the real one. */
static void send_signal(struct child *child, int number)
{
    if (uv_kill(-child->process.pid, number) < 0) {
        uv_process_kill(&child->process, number);
    }
}

void child_destroy(struct child *child, double grace)
{
    if (child == NULL) {
        return;
    }
    if (!child->ended) {
        send_signal(child, SIGTERM);
        if (!loop_wait(&child->ended, clock_now() + grace)) {
            send_signal(child, SIGKILL);
            loop_wait(&child->ended, INFINITY);
        }
    }
    guard_dismiss(child->guard);
    loop_close(&child->outputs[0]);
    loop_close(&child->outputs[1]);
    loop_close(&child->process);
    free(child);
}
