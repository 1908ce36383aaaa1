#include "transport/gdb_console.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

enum {
    STDOUT_HANDLE = 1,
    STDERR_HANDLE = 2,
    BYTES_A_CALL = 4096,
    DENIED = -1,
};

/* Returns the call's result. */
static int serve(struct gdb_remote *remote,
                 void (*console)(FILE *stream, const char *data, size_t size), struct error *error)
{
    const char *call = gdb_remote_reply(remote);
    if (strncmp(call, "Fisatty,", 8) == 0) {
        return 1;
    }
    uint64_t handle;
    uint64_t address;
    uint64_t size;
    if (sscanf(call, "Fwrite,%16" SCNx64 ",%16" SCNx64 ",%16" SCNx64, &handle, &address, &size) !=
            3 ||
        (handle != STDOUT_HANDLE && handle != STDERR_HANDLE)) {
        return DENIED;
    }

    char words[BYTES_A_CALL + 8];
    size_t skipped = address % 4;
    size_t count = (size_t)MIN(size, BYTES_A_CALL);
    if (!gdb_remote_read(remote, address - skipped, words, (skipped + count + 3) / 4 * 4, error)) {
        return DENIED;
    }
    console(stdout, words + skipped, count);
    return (int)count;
}

bool gdb_console_serve(struct gdb_remote *remote,
                       void (*console)(FILE *stream, const char *data, size_t size), bool then_halt,
                       struct error *error)
{
    int result = serve(remote, console, error);
    char reply[24] = "F-1,d"; /* EACCES */
    if (result != DENIED) {
        snprintf(reply, sizeof reply, "F%x,0", (unsigned)result);
    }
    snprintf(reply + strlen(reply), sizeof reply - strlen(reply), "%s", then_halt ? ",C" : "");
    return !*remote->broken && gdb_remote_send(remote, reply, error);
}
