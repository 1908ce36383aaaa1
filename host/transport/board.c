#include "transport/board.h"

#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"

const struct board boards[] = {
#include "board_table.inc"
};
const size_t board_count = COUNT_OF(boards);

const struct board *board_named(const char *name, struct error *error)
{
    for (size_t i = 0; i < board_count; i++) {
        if (strcmp(boards[i].name, name) == 0) {
            return &boards[i];
        }
    }
    struct buffer known = {0};
    for (size_t i = 0; i < board_count; i++) {
        buffer_printf(&known, "%s%s", i > 0 ? ", " : "", boards[i].name);
    }
    error_set(error, "unknown board '%.200s'; the boards are %s", name, (const char *)known.data);
    buffer_free(&known);
    return NULL;
}
