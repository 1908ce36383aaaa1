/* Wraps a link command, since the table's size is known only once there is a program. */
#ifndef CLI_GMONSTACKS_LINK_H
#define CLI_GMONSTACKS_LINK_H

/* `command` ends with NULL. Returns the exit status, having said what went wrong. */
int link_with_table(char *const *command);

#endif
