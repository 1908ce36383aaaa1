/* Symbol lists as nm prints them: "[OBJECT:]ADDRESS [SIZE] TYPE NAME". */
#ifndef REPORT_GPROF_NM_LIST_H
#define REPORT_GPROF_NM_LIST_H

#include "base/buffer.h"
#include "base/vector.h"

#define NM_LIST_MAX_BYTES (256U << 20)

struct nm_function {
    const char *object; /* NULL if the line names none */
    const char *name;
    uint64_t address;
    bool local;
};

struct nm_list {
    struct buffer text;
    VECTOR(struct nm_function) functions;
};

/* Keeps the code symbols and passes over other lines. A list with no function is an error. */
bool nm_list_read(const char *path, struct nm_list *list, struct error *error);

/* The same, of what `list->text` holds. */
void nm_list_parse(struct nm_list *list);
void nm_list_free(struct nm_list *list);

#endif
