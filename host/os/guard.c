#include "os/guard.h"

#include <math.h>

#include "os/loop.h"

struct guard {
    uv_process_t process;
    uv_pipe_t lifeline;
    bool ended;
};

static void on_guard_exit(uv_process_t *process, int64_t status, int signal_number)
{
    (void)status;
    (void)signal_number;
    ((struct guard *)process)->ended = true;
}

struct guard *guard_post(const char *command, const char *subject)
{
#ifdef _WIN32
    return NULL; /* there is no shell for it, and libuv's job object ends the children */
#endif
    struct guard *guard = memory_allocate(1, sizeof *guard);
    char *script = string_format("read -r _; %s", command);
    char *arguments[] = {"/bin/sh", "-c", script, "bareprof-guard", (char *)subject, NULL};
    uv_pipe_init(loop_get(), &guard->lifeline, 0);
    uv_stdio_container_t input = {.flags = UV_CREATE_PIPE | UV_READABLE_PIPE,
                                  .data.stream = (uv_stream_t *)&guard->lifeline};
    uv_process_options_t options = {.file = arguments[0],
                                    .args = arguments,
                                    .flags = UV_PROCESS_DETACHED,
                                    .stdio = &input,
                                    .stdio_count = 1,
                                    .exit_cb = on_guard_exit};
    guard->ended = uv_spawn(loop_get(), &guard->process, &options) < 0;
    free(script);
    if (guard->ended) {
        guard_dismiss(guard);
        return NULL;
    }
    return guard;
}

void guard_dismiss(struct guard *guard)
{
    if (guard == NULL) {
        return;
    }
    if (!guard->ended) {
        uv_process_kill(&guard->process, SIGKILL);
        loop_wait(&guard->ended, INFINITY);
    }
    loop_close(&guard->lifeline);
    loop_close(&guard->process);
    free(guard);
}
