#include "os/file.h"

#include <inttypes.h>
#include <stdlib.h>
#ifndef _WIN32
#include <sys/mman.h>
#endif

#include "os/loop.h"

bool file_exists(const char *path)
{
    uv_stat_t facts;
    return loop_stat(path, &facts);
}

bool file_is_regular(const char *path)
{
    uv_stat_t facts;
    return loop_stat(path, &facts) && (facts.st_mode & S_IFMT) == S_IFREG;
}

bool file_same(const char *first, const char *second)
{
    uv_stat_t one;
    uv_stat_t other;
    return loop_stat(first, &one) && loop_stat(second, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool too_large(const char *path, uint64_t limit, struct error *error)
{
    bool in_mib = limit >= 1 << 20;
    return error_set(error, "%s: larger than the limit of %" PRIu64 " %s; is it the right file?",
                     path, in_mib ? limit >> 20 : limit, in_mib ? "MiB" : "bytes");
}

/* Returns the descriptor, or -1. The size is 0 unless the file is a regular one. */
static uv_file open_within(const char *path, uint64_t limit, size_t *size, struct error *error)
{
    uv_file file = FS(open, path, UV_FS_O_RDONLY, 0);
    if (file < 0) {
        loop_error(error, path, file);
        return -1;
    }
    uv_fs_t request;
    bool regular = uv_fs_fstat(NULL, &request, file, NULL) == 0 &&
                   (request.statbuf.st_mode & S_IFMT) == S_IFREG;
    if (regular && request.statbuf.st_size > limit) {
        FS(close, file);
        too_large(path, limit, error);
        return -1;
    }
    *size = regular ? (size_t)request.statbuf.st_size : 0;
    return file;
}

static bool read_all(uv_file file, const char *path, uint64_t limit, struct buffer *bytes,
                     struct error *error)
{
    size_t start = bytes->size;
    uv_buf_t piece;
    loop_allocate(NULL, 0, &piece);
    buffer_extend(bytes, 0);
    for (;;) {
        int size = FS(read, file, &piece, 1, -1);
        if (size <= 0) {
            return size == 0 || size == UV_EOF || loop_error(error, path, size);
        }
        if (bytes->size - start + (size_t)size > limit) {
            return too_large(path, limit, error);
        }
        buffer_append(bytes, piece.base, (size_t)size);
    }
}

bool file_read(const char *path, uint64_t limit, struct buffer *bytes, struct error *error)
{
    size_t size;
    uv_file file = open_within(path, limit, &size, error);
    if (file < 0) {
        return false;
    }
    bool ok = read_all(file, path, limit, bytes, error);
    FS(close, file);
    return ok;
}

bool file_view_open(struct file_view *view, const char *path, uint64_t limit, struct error *error)
{
    *view = (struct file_view){0};
    size_t size;
    uv_file file = open_within(path, limit, &size, error);
    if (file < 0) {
        return false;
    }
#ifndef _WIN32
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (data != MAP_FAILED) {
        *view = (struct file_view){.data = data, .size = size, .mapped = true};
    }
#endif
    bool ok = true;
    if (!view->mapped) {
        struct buffer bytes = {0};
        ok = read_all(file, path, limit, &bytes, error);
        *view = (struct file_view){.data = bytes.data, .size = bytes.size};
    }
    FS(close, file);
    if (!ok) {
        file_view_close(view);
    }
    return ok;
}

void file_view_close(struct file_view *view)
{
    if (!view->mapped) {
        free((void *)view->data);
    } else {
#ifndef _WIN32
        munmap((void *)view->data, view->size);
#endif
    }
    *view = (struct file_view){0};
}

bool file_copy_patched(const char *from, const char *to, uint64_t offset, const void *data,
                       size_t size, struct error *error)
{
    int result = FS(copyfile, from, to, UV_FS_COPYFILE_EXCL | UV_FS_COPYFILE_FICLONE);
    result = result < 0 ? result : FS(chmod, to, 0600);
    uv_file file = result < 0 ? result : FS(open, to, UV_FS_O_WRONLY, 0);
    if (file < 0) {
        return loop_error(error, to, file);
    }
    uv_buf_t patch = uv_buf_init((char *)data, (unsigned)size);
    result = FS(write, file, &patch, 1, (int64_t)offset);
    FS(close, file);
    return result >= 0 || loop_error(error, to, result);
}
