#include "os/replace.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "os/loop.h"

#ifdef _WIN32
#define SEPARATORS "/\\:"
#define IS_ABSOLUTE(path) ((path)[0] == '\\' || (path)[0] == '/' || (path)[1] == ':')
#else
#define SEPARATORS "/"
#define IS_ABSOLUTE(path) ((path)[0] == '/')
#endif

enum {
    MOST_LINKS = 40
};

/* NULL unless `path` is a symbolic link. */
static char *link_target(const char *path)
{
    uv_fs_t request;
    char *target = NULL;
    if (uv_fs_readlink(NULL, &request, path, NULL) == 0) {
        const char *text = request.ptr;
        size_t folder = IS_ABSOLUTE(text) ? 0 : strlen(path);
        while (folder > 0 && strchr(SEPARATORS, path[folder - 1]) == NULL) {
            folder--;
        }
        target = string_format("%.*s%s", (int)folder, path, text);
    }
    uv_fs_req_cleanup(&request);
    return target;
}

char *file_follow_links(const char *path)
{
    char *real = string_copy(path);
    char *next;
    for (int links = 0; links < MOST_LINKS && (next = link_target(real)) != NULL; links++) {
        free(real);
        real = next;
    }
    return real;
}

/* These return a descriptor, or libuv's error code. */
static uv_file open_in_place(struct draft *draft, const char *path)
{
    draft->path = string_copy(path);
    return FS(open, path, UV_FS_O_WRONLY, 0);
}

static uv_file open_beside(struct draft *draft, const char *path, const uv_stat_t *old)
{
    /* A rename would get past a file that its owner has protected. */
    int access = old != NULL ? FS(access, path, W_OK) : 0;
    if (access < 0) {
        return access;
    }
    draft->path = file_follow_links(path);
    if (FS(readlink, draft->path) == 0) {
        return UV_ELOOP;
    }
    char *temporary = string_format("%s.%x.tmp", draft->path, (unsigned)uv_hrtime());
    uv_file file = FS(open, temporary, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0666);
    if (file < 0) {
        free(temporary);
        return file;
    }
    draft->temporary = temporary;
    if (old != NULL) {
        FS(fchmod, file, (int)(old->st_mode & 0777));
    }
    return file;
}

static bool cannot_write(const char *path, int code, struct error *error)
{
    loop_error(error, "cannot be written", code);
    return error_prefix(error, "%s", path);
}

bool draft_open(struct draft *draft, const char *path, struct error *error)
{
    *draft = (struct draft){0};
    uv_stat_t old;
    bool exists = loop_stat(path, &old);
    uv_file file = exists && (old.st_mode & S_IFMT) != S_IFREG
                       ? open_in_place(draft, path)
                       : open_beside(draft, path, exists ? &old : NULL);
    draft->stream = file < 0 ? NULL : fdopen(file, "wb");
    if (draft->stream == NULL) {
        draft_discard(draft);
        return cannot_write(path, file < 0 ? file : UV_ENOMEM, error);
    }
    return true;
}

bool draft_finish(struct draft *draft, struct error *error)
{
    FILE *stream = draft->stream;
    draft->stream = NULL;
    bool ok = fflush(stream) == 0 && !ferror(stream) &&
              (draft->temporary == NULL || FS(fsync, fileno(stream)) == 0);
    int cause = errno;
    if (fclose(stream) != 0 && ok) {
        ok = false;
        cause = errno;
    }
    return ok || error_set(error, "%s: cannot be written: %s", draft->path, strerror(cause));
}

#ifdef _WIN32

static int copy_into(const char *from, const char *to)
{
    uv_file source = FS(open, from, UV_FS_O_RDONLY, 0);
    uv_file target = source < 0 ? source : FS(open, to, UV_FS_O_WRONLY, 0);
    int result = target;
    int64_t size = 0;
    for (uv_buf_t piece; result >= 0; size += result) {
        loop_allocate(NULL, 0, &piece);
        result = FS(read, source, &piece, 1, size);
        if (result <= 0) {
            break;
        }
        piece.len = (ULONG)result;
        result = FS(write, target, &piece, 1, size);
    }
    result = result < 0 ? result : FS(ftruncate, target, size);
    FS(close, target);
    FS(close, source);
    return result;
}

/* Windows renames nothing over an open file. A virus scanner soon lets go of it. A viewer does not,
 * but most let it be written. */
static int put_in_place(const struct draft *draft)
{
    int result = FS(rename, draft->temporary, draft->path);
    for (unsigned pause_ms = 5; result < 0 && pause_ms < 200; pause_ms *= 2) {
        uv_sleep(pause_ms);
        result = FS(rename, draft->temporary, draft->path);
    }
    return result < 0 ? copy_into(draft->temporary, draft->path) : 0;
}

#else

static int put_in_place(const struct draft *draft)
{
    return FS(rename, draft->temporary, draft->path);
}

#endif

bool draft_commit(struct draft *draft, struct error *error)
{
    bool ok = draft->stream == NULL || draft_finish(draft, error);
    if (ok && draft->temporary != NULL) {
        int result = put_in_place(draft);
        ok = result == 0 || cannot_write(draft->path, result, error);
    }
    draft_discard(draft);
    return ok;
}

void draft_discard(struct draft *draft)
{
    if (draft->stream != NULL) {
        fclose(draft->stream);
    }
    if (draft->temporary != NULL) {
        FS(unlink, draft->temporary);
    }
    free(draft->temporary);
    free(draft->path);
    *draft = (struct draft){0};
}

bool file_replace(const char *path, const void *data, size_t size, struct error *error)
{
    struct draft draft;
    if (!draft_open(&draft, path, error)) {
        return false;
    }
    if (size > 0) {
        fwrite(data, 1, size, draft.stream);
    }
    return draft_commit(&draft, error);
}

/* Returns libuv's error code if the disk takes less than `least`. */
static int fill(uv_file file, size_t least, size_t wanted)
{
    static char zeros[1 << 16];
    uv_buf_t piece = uv_buf_init(zeros, sizeof zeros);
    for (size_t size = 0; size < wanted;) {
        int written = FS(write, file, &piece, 1, -1);
        if (written <= 0) {
            return size >= least ? 0 : written < 0 ? written : UV_ENOSPC;
        }
        size += (size_t)written;
    }
    return 0;
}

bool draft_reserve(struct draft *room, const char *path, size_t least, size_t wanted,
                   struct error *error)
{
    /* To open and close a named pipe would end its reader. */
    uv_stat_t old;
    *room = (struct draft){0};
    if (loop_stat(path, &old) && (old.st_mode & S_IFMT) == S_IFIFO) {
        return true;
    }
    if (!draft_open(room, path, error)) {
        return false;
    }
    if (room->temporary == NULL) {
        return true;
    }
    /* A file with no name keeps its blocks while it is open, and a kill cannot leave it behind. */
    FS(unlink, room->temporary);
    int result = fill(fileno(room->stream), least, wanted);
    return result == 0 || cannot_write(path, result, error);
}
