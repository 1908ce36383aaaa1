#include "transport/gdb_console.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

#define DENIED "F-1,d" /* EACCES */

enum {
    STDOUT_HANDLE = 1,
    STDERR_HANDLE = 2,
    BYTES_A_CALL = 4096
};

bool gdb_console_serve(struct gdb_remote *remote,
                       void (*console)(FILE *stream, const char *data, size_t size),
                       struct error *error)
{
    const char *call = gdb_remote_reply(remote);
    if (strncmp(call, "Fisatty,", 8) == 0) {
        return gdb_remote_send(remote, "F1", error);
    }
    uint64_t handle;
    uint64_t address;
    uint64_t size;
    if (sscanf(call, "Fwrite,%16" SCNx64 ",%16" SCNx64 ",%16" SCNx64, &handle, &address, &size) !=
            3 ||
        (handle != STDOUT_HANDLE && handle != STDERR_HANDLE)) {
        return gdb_remote_send(remote, DENIED, error);
    }

    char words[BYTES_A_CALL + 8];
    size_t skipped = address % 4;
    size_t count = (size_t)MIN(size, BYTES_A_CALL);
    if (!gdb_remote_read(remote, address - skipped, words, (skipped + count + 3) / 4 * 4, error)) {
        return !*remote->broken && gdb_remote_send(remote, DENIED, error);
    }
    console(stdout, words + skipped, count);
    char reply[24];
    snprintf(reply, sizeof reply, "F%zx", count);
    return gdb_remote_send(remote, reply, error);
}
