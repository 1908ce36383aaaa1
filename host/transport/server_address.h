/* Where a debug server listens. */
#ifndef TRANSPORT_SERVER_ADDRESS_H
#define TRANSPORT_SERVER_ADDRESS_H

#include <stdint.h>

#include "base/error.h"

struct server_address {
    char host[256];
    uint16_t port;
};

/* Takes "host:port", ":port", "port", "host" and "[IPv6]:port". The host defaults to this one. */
bool server_address_parse(const char *text, uint16_t default_port, struct server_address *address,
                          struct error *error);

#endif
