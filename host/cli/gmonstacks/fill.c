#include "cli/gmonstacks/fill.h"

#include <string.h>

#include "image/unwind.h"
#include "os/file.h"
#include "os/replace.h"

static bool find_room(const struct image *image, uint64_t *offset, size_t *size,
                      struct error *error)
{
    const char *path = image_facts(image)->path;
    struct image_symbol room;
    if (!image_require_functions(image, error)) {
        return false;
    }
    if (!image_find_symbol(image, UNWIND_TABLE_SYMBOL, &room)) {
        return error_set(error,
                         "%s: it has no room for an unwind table. Compile the runtime with "
                         "-DBAREPROF_STACKS, and call bareprof_start()",
                         path);
    }
    if (!image_file_offset(image, room.address, room.size, offset)) {
        return error_set(error, "%s: " UNWIND_TABLE_SYMBOL " is in no loaded section", path);
    }
    *size = (size_t)room.size;
    return true;
}

bool fill_table(const char *path, struct table_sizes *sizes, struct error *error)
{
    struct buffer file = {0};
    struct buffer table = {0};
    struct image *image = NULL;
    uint64_t offset = 0;
    bool ok = file_read(path, IMAGE_MAX_BYTES, &file, error) &&
              (image = image_open_memory(path, file.data, file.size, error)) != NULL &&
              find_room(image, &offset, &sizes->room, error) &&
              unwind_table_build(image, &table, error);
    if (image != NULL) {
        image_close(image);
    }
    sizes->needed = table.size;
    if (ok && sizes->needed <= sizes->room) {
        memset(file.data + offset, 0, sizes->room);
        memcpy(file.data + offset, table.data, table.size);
        ok = file_replace(path, file.data, file.size, error);
    }
    buffer_free(&file);
    buffer_free(&table);
    return ok;
}
