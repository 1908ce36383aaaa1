/* A private folder for temporary files. It goes when we do, even if we are killed. */
#ifndef OS_TEMPORARY_H
#define OS_TEMPORARY_H

#include "base/error.h"

struct temporary_folder {
    char *path;
    struct guard *guard;
};

bool temporary_folder_create(struct temporary_folder *folder, struct error *error);

/* Removes the files in it too. Harmless on a zeroed one. */
void temporary_folder_remove(struct temporary_folder *folder);

/* Lets go of the folder, and leaves it on the disk. */
void temporary_folder_keep(struct temporary_folder *folder);

#endif
