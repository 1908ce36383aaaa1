#include "os/loop.h"

#include <math.h>

#include "os/clock.h"

static uv_timer_t alarm_timer;
static uv_fs_t file_request;

uv_loop_t *loop_get(void)
{
    uv_loop_t *loop = uv_default_loop();
    if (alarm_timer.loop == NULL) {
        uv_timer_init(loop, &alarm_timer);
    }
    return loop;
}

/* Without the stop, an alarm that is due before the loop polls would leave it to block. */
static void on_alarm(uv_timer_t *timer)
{
    uv_stop(timer->loop);
}

void clock_wait_for_event(double deadline)
{
    uv_loop_t *loop = loop_get();
    double seconds = MIN(MAX(deadline - clock_now(), 0), 3600);
    uv_update_time(loop);
    uv_timer_start(&alarm_timer, on_alarm, (uint64_t)ceil(seconds * 1000), 0);
    uv_run(loop, UV_RUN_ONCE);
    uv_timer_stop(&alarm_timer);
}

bool loop_wait(const bool *done, double deadline)
{
    for (bool late = false; !*done && !late;) {
        late = clock_now() >= deadline;
        clock_wait_for_event(deadline);
    }
    return *done;
}

static void on_closed(uv_handle_t *handle)
{
    *(bool *)handle->data = true;
}

void loop_close(void *handle)
{
    bool closed = false;
    uv_handle_set_data(handle, &closed);
    uv_close(handle, on_closed);
    loop_wait(&closed, INFINITY);
}

void loop_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    static char bytes[1 << 16];
    (void)handle;
    (void)suggested;
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

uv_fs_t *loop_request(void)
{
    return &file_request;
}

int loop_file_result(int result)
{
    uv_fs_req_cleanup(&file_request);
    return result;
}

bool loop_stat(const char *path, uv_stat_t *facts)
{
    int result = uv_fs_stat(NULL, &file_request, path, NULL);
    *facts = file_request.statbuf;
    return loop_file_result(result) == 0;
}

bool loop_error(struct error *error, const char *subject, int code)
{
    return error_set(error, "%s: %s", subject,
                     code == UV_EISDIR  ? "is a folder, not a file"
                     : code == UV_EBUSY ? "another program has it open"
                                        : uv_strerror(code));
}
