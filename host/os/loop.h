/* What the files of os/ share: libuv's loop, behind the blocking calls. */
#ifndef OS_LOOP_H
#define OS_LOOP_H

#include <uv.h>

/* uv.h can bring in the system's own pair, which base/memory.h defines too. */
#undef MIN
#undef MAX

#include "base/memory.h"

uv_loop_t *loop_get(void);

/* Runs the loop, at least once, until `*done` or the deadline. Returns `*done`. */
bool loop_wait(const bool *done, double deadline);

/* Returns once the handle is closed, and its memory may go. */
void loop_close(void *handle);

/* Lends every reader the same buffer, which is good until its callback returns. */
void loop_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer);

/* The result of a synchronous file request, which is cleaned up: `FS(open, path, flags, mode)`. */
#define FS(operation, ...)                                                                         \
    loop_file_result(uv_fs_##operation(NULL, loop_request(), __VA_ARGS__, NULL))
uv_fs_t *loop_request(void);
int loop_file_result(int result);

bool loop_stat(const char *path, uv_stat_t *facts);

/* Sets "<subject>: <libuv's words for the code>", and returns false. */
bool loop_error(struct error *error, const char *subject, int code);

#endif
