/* The machines of an installed QEMU. */
#ifndef TRANSPORT_MACHINE_LIST_H
#define TRANSPORT_MACHINE_LIST_H

#include "base/vector.h"

typedef VECTOR(char *) machine_list;

/* Adds their names. A program that is missing has none. */
void machine_list_add(machine_list *list, const char *program);

/* Adds the names in what `-M help` has printed. */
void machine_list_parse(machine_list *list, const char *text);

void machine_list_free(machine_list *list);

#endif
