#include "os/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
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

/* The size is 0 unless the file is a regular one. */
static bool open_within(struct file_reader *reader, uv_file file, size_t *size, struct error *error)
{
    reader->descriptor = file;
    if (file < 0) {
        return loop_error(error, reader->path, file);
    }
    uv_fs_t request;
    bool regular = uv_fs_fstat(NULL, &request, file, NULL) == 0 &&
                   (request.statbuf.st_mode & S_IFMT) == S_IFREG;
    *size = regular ? (size_t)request.statbuf.st_size : 0;
    return !regular || request.statbuf.st_size <= reader->limit ||
           too_large(reader->path, reader->limit, error);
}

bool file_reader_open(struct file_reader *reader, const char *path, uint64_t limit,
                      struct error *error)
{
    *reader = (struct file_reader){.path = path, .limit = limit};
    uv_file file = strcmp(path, "-") == 0 ? 0 : FS(open, path, UV_FS_O_RDONLY, 0);
    return open_within(reader, file, &(size_t){0}, error);
}

bool file_reader_take(struct file_reader *reader, size_t least, struct buffer *bytes,
                      struct error *error)
{
    uv_buf_t piece;
    loop_allocate(NULL, 0, &piece);
    buffer_extend(bytes, 0);
    for (size_t start = bytes->size; !reader->ended && bytes->size - start < least;) {
        int size = FS(read, reader->descriptor, &piece, 1, -1);
        if (size < 0 && size != UV_EOF) {
            return loop_error(error, reader->path, size);
        }
        reader->ended = size <= 0;
        reader->taken += (uint64_t)MAX(size, 0);
        if (reader->taken > reader->limit) {
            return too_large(reader->path, reader->limit, error);
        }
        buffer_append(bytes, piece.base, (size_t)MAX(size, 0));
    }
    return true;
}

void file_reader_close(struct file_reader *reader)
{
    if (reader->descriptor > 0) {
        FS(close, reader->descriptor);
    }
}

bool file_read(const char *path, uint64_t limit, struct buffer *bytes, struct error *error)
{
    struct file_reader reader = {.path = path, .limit = limit};
    bool ok = open_within(&reader, FS(open, path, UV_FS_O_RDONLY, 0), &(size_t){0}, error) &&
              file_reader_take(&reader, SIZE_MAX, bytes, error);
    file_reader_close(&reader);
    return ok;
}

bool file_view_open(struct file_view *view, const char *path, uint64_t limit, struct error *error)
{
    *view = (struct file_view){0};
    struct file_reader reader = {.path = path, .limit = limit};
    size_t size = 0;
    bool ok = open_within(&reader, FS(open, path, UV_FS_O_RDONLY, 0), &size, error);
#ifndef _WIN32
    void *data = ok ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, reader.descriptor, 0) : MAP_FAILED;
    if (data != MAP_FAILED) {
        *view = (struct file_view){.data = data, .size = size, .mapped = true};
    }
#endif
    if (ok && !view->mapped) {
        struct buffer bytes = {0};
        ok = file_reader_take(&reader, SIZE_MAX, &bytes, error);
        *view = (struct file_view){.data = bytes.data, .size = bytes.size};
    }
    file_reader_close(&reader);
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
