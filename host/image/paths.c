/* Source paths, which may come from another machine and another system. */
#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "image/debug_data.h"

static bool has_drive(const char *path)
{
    return isalpha((unsigned char)path[0]) && path[1] == ':';
}

/* Rewrites the parts after `path`'s root in place. */
static void drop_dots(char *path)
{
    char *root = path + (has_drive(path) ? 2 : 0);
    root += MIN(strspn(root, "/"), root == path ? 2U : 1U); /* two start a network path */
    char *out = root;
    char *fixed = root; /* what lies before is the root, or ".." */
    for (const char *part = root; *part != '\0';) {
        size_t length = strcspn(part, "/");
        const char *next = part + length + (part[length] == '/');
        bool up = length == 2 && part[0] == '.' && part[1] == '.';
        if (up && out > fixed) {
            while (out > fixed && *--out != '/') {
            }
        } else if (length > 1 || (length == 1 && part[0] != '.')) {
            if (out > root) {
                *out++ = '/';
            }
            memmove(out, part, length);
            out += length;
            fixed = up ? out : fixed;
        }
        part = next;
    }
    *out = '\0';
}

char *path_resolve(const char *folder, const char *path)
{
    bool whole = path[0] == '/' || path[0] == '\\' || has_drive(path) || folder[0] == '\0';
    bool separated = !whole && strchr("/\\", folder[strlen(folder) - 1]) != NULL;
    char *joined =
        whole ? string_copy(path) : string_format("%s%s%s", folder, separated ? "" : "/", path);
    for (char *slash = joined; (slash = strchr(slash, '\\')) != NULL;) {
        *slash = '/';
    }
    drop_dots(joined);
    return joined;
}

/* Returns the path if a file can be read there; else frees it. A folder may open, but gives no
 * byte. */
static char *if_readable(char *path)
{
    FILE *file = fopen(path, "rb");
    bool readable = file != NULL && (fgetc(file) != EOF || !ferror(file));
    if (file != NULL) {
        fclose(file);
    }
    if (!readable) {
        free(path);
        return NULL;
    }
    return path;
}

/* A prefix matches whole parts of the path, and on Windows in any case. */
static const char *after_prefix(const char *path, const char *prefix)
{
    bool windows = has_drive(path);
    size_t i = 0;
    for (; prefix[i] != '\0'; i++) {
        int a = (unsigned char)path[i];
        int b = (unsigned char)prefix[i];
        if (a != b && !(windows && tolower(a) == tolower(b))) {
            return NULL;
        }
    }
    return i == 0 || path[i] == '/' || prefix[i - 1] == '/' ? path + i + (path[i] == '/') : NULL;
}

static char *through_map(const char *map, const char *path)
{
    const char *equals = strchr(map, '=');
    if (equals == NULL) {
        return NULL;
    }
    char *written = string_copy_length(map, (size_t)(equals - map));
    char *prefix = path_resolve("", written);
    const char *rest = after_prefix(path, prefix);
    free(written);
    free(prefix);
    return rest == NULL ? NULL
                        : if_readable(string_format("%s%s%s", equals + 1,
                                                    equals[1] != '\0' ? "/" : "", rest));
}

char *source_locate(const struct source_search *search, const char *path)
{
    char *found = NULL;
    for (size_t i = 0; found == NULL && i < search->prefix_map_count; i++) {
        found = through_map(search->prefix_maps[i], path);
    }
    found = found != NULL ? found : if_readable(string_copy(path));

    /* The longest tail wins, since many folders hold a main.c. */
    for (const char *tail = path + (has_drive(path) ? 2 : 0); found == NULL && tail != NULL;
         tail = strchr(tail, '/')) {
        tail += strspn(tail, "/");
        for (size_t i = 0; found == NULL && i < search->folder_count; i++) {
            found = if_readable(string_format("%s/%s", search->folders[i], tail));
        }
    }
    return found;
}

const char *source_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    path = slash != NULL ? slash + 1 : path;
    slash = strrchr(path, '\\');
    return slash != NULL ? slash + 1 : path;
}
