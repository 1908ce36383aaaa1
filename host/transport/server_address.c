#include "transport/server_address.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

bool server_address_parse(const char *text, uint16_t default_port, struct server_address *address,
                          struct error *error)
{
    const char *host = text;
    size_t length = text[strspn(text, DIGITS)] == '\0' ? 0 : strcspn(text, ":");
    const char *port = text + length;
    const char *bracket = strchr(text, ']');
    if (text[0] == '[' && bracket != NULL) {
        host = text + 1;
        length = (size_t)(bracket - host);
        port = bracket + 1;
    }

    unsigned long number = default_port;
    if (*port != '\0') {
        port += *port == ':';
        number = port[strspn(port, DIGITS)] == '\0' ? strtoul(port, NULL, 10) : 0;
    }
    if (number == 0 || number > UINT16_MAX || length >= sizeof address->host) {
        return error_set(error,
                         "'%s' is not a server's address: write HOST:PORT, as in localhost:%u",
                         text, default_port);
    }
    if (length == 0) {
        host = "127.0.0.1";
        length = strlen(host);
    }
    snprintf(address->host, sizeof address->host, "%.*s", (int)length, host);
    address->port = (uint16_t)number;
    return true;
}
