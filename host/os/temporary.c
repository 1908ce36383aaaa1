#include "os/temporary.h"

#include "os/guard.h"
#include "os/loop.h"

bool temporary_folder_create(struct temporary_folder *folder, struct error *error)
{
    *folder = (struct temporary_folder){0};
    char parent[4096] = "";
    size_t size = sizeof parent;
    int result = uv_os_tmpdir(parent, &size);
    if (result == 0) {
        uv_fs_t request;
        char *pattern = string_format("%s/bareprof-XXXXXX", parent);
        result = uv_fs_mkdtemp(NULL, &request, pattern, NULL);
        folder->path = result == 0 ? string_copy(request.path) : NULL;
        uv_fs_req_cleanup(&request);
        free(pattern);
    }
    if (result < 0) {
        return error_set(error, "%s: cannot make a temporary folder there: %s; set TMPDIR", parent,
                         uv_strerror(result));
    }
    folder->guard = guard_post("rm -rf -- \"$1\"", folder->path);
    return true;
}

void temporary_folder_remove(struct temporary_folder *folder)
{
    if (folder->path == NULL) {
        return;
    }
    uv_fs_t listing;
    uv_dirent_t entry;
    uv_fs_scandir(NULL, &listing, folder->path, 0, NULL);
    while (uv_fs_scandir_next(&listing, &entry) == 0) {
        char *path = string_format("%s/%s", folder->path, entry.name);
        FS(unlink, path);
        free(path);
    }
    uv_fs_req_cleanup(&listing);
    FS(rmdir, folder->path);
    temporary_folder_keep(folder);
}

void temporary_folder_keep(struct temporary_folder *folder)
{
    guard_dismiss(folder->guard);
    free(folder->path);
    *folder = (struct temporary_folder){0};
}
