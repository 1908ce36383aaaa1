/* Writes what has been counted as a capture file. */
#ifndef PLUGIN_RESULTS_H
#define PLUGIN_RESULTS_H

#include "capture/capture.h"

/* The file appears whole or not at all. */
void results_write(const char *folder, const char *name, const struct capture_facts *facts);

#endif
