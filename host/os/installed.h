/* Files that are installed with the programs. */
#ifndef OS_INSTALLED_H
#define OS_INSTALLED_H

/* `relative` starts from the folder of the running program. The caller frees the result. */
char *installed_path(const char *relative);

#endif
