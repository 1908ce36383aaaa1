#include "transport/board.h"

#include <string.h>

#include "base/memory.h"

const struct board boards[] = {
#include "board_table.inc"
};
const size_t board_count = COUNT_OF(boards);

const struct board *board_named(const char *name)
{
    for (size_t i = 0; i < board_count; i++) {
        if (strcmp(boards[i].name, name) == 0) {
            return &boards[i];
        }
    }
    return NULL;
}
