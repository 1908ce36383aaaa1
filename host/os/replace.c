#include "os/replace.h"

#include <errno.h>
#include <string.h>

#include "os/loop.h"

static char *follow_links(const char *path)
{
    uv_fs_t request;
    char *real = string_copy(uv_fs_realpath(NULL, &request, path, NULL) == 0 ? request.ptr : path);
    uv_fs_req_cleanup(&request);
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
    draft->path = follow_links(path);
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

bool draft_commit(struct draft *draft, struct error *error)
{
    bool ok = draft->stream == NULL || draft_finish(draft, error);
    if (ok && draft->temporary != NULL) {
        int result = FS(rename, draft->temporary, draft->path);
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

bool file_check_replace(const char *path, struct error *error)
{
    /* To open and close a named pipe would end its reader. */
    uv_stat_t old;
    if (loop_stat(path, &old) && (old.st_mode & S_IFMT) == S_IFIFO) {
        return true;
    }
    struct draft draft;
    bool ok = draft_open(&draft, path, error);
    draft_discard(&draft);
    return ok;
}
