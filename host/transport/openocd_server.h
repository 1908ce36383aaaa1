/* An OpenOCD of our own, with only its Tcl port open, on a free port of 127.0.0.1. */
#ifndef TRANSPORT_OPENOCD_SERVER_H
#define TRANSPORT_OPENOCD_SERVER_H

#include <stddef.h>

#include "transport/server_address.h"

struct openocd_server;

/* Returns once it listens. `console` gets what the firmware prints by semihosting. */
struct openocd_server *openocd_server_start(const char *const *scripts, size_t count,
                                            void (*console)(FILE *stream, const char *data,
                                                            size_t size),
                                            struct server_address *address, struct error *error);

/* Adds to an error what OpenOCD has logged as errors, if anything. */
void openocd_server_explain(const struct openocd_server *server, struct error *error);

/* Takes NULL too. */
void openocd_server_stop(struct openocd_server *server);

#endif
