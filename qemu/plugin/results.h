/* Writes what has been counted as a capture file. */
#ifndef PLUGIN_RESULTS_H
#define PLUGIN_RESULTS_H

#include "capture/capture.h"

/* The file appears whole or not at all. Only the last has the timelines. */
void results_write(const char *folder, const struct capture_facts *facts, bool last);

#endif
