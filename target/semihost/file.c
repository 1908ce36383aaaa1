#include "file.h"

#if defined(BAREPROF_SEMIHOSTING) && !defined(BAREPROF_OFF)

#include "../cores.h"
#include "trap.h"

#define MODE_WRITE_BINARY 5
#define MODE_APPEND_BINARY 9

BAREPROF_NAMED const struct bareprof_launch bareprof_launch = {.path = "bareprof.dump"};

static intptr_t bareprof_host_file;
static bool bareprof_file_begun;

const volatile struct bareprof_launch *bareprof_settings(void)
{
    const volatile struct bareprof_launch *volatile settings = &bareprof_launch;
    return settings;
}

BAREPROF_COLD bool bareprof_file_open(bool append)
{
    const volatile char *path = bareprof_settings()->path;
    uintptr_t length = 0;
    while (path[length] != '\0') {
        length++;
    }
    const uintptr_t arguments[] = {(uintptr_t)path, append ? MODE_APPEND_BINARY : MODE_WRITE_BINARY,
                                   length};
    bareprof_host_file = bareprof_semihost(BAREPROF_SYS_OPEN, arguments);
    return bareprof_host_file >= 0;
}

void bareprof_file_write(const volatile uint32_t *words, uint32_t count)
{
    if (count != 0) {
        const uintptr_t arguments[] = {(uintptr_t)bareprof_host_file, (uintptr_t)words, count * 4};
        bareprof_trap(BAREPROF_SYS_WRITE, arguments);
    }
}

BAREPROF_COLD static void bareprof_put_checked(const struct bareprof_sink *sink,
                                               const struct bareprof_parts *packet)
{
    (void)sink;
    uint32_t sum = bareprof_checksum(BAREPROF_MAGIC, packet->lead, packet->lead_count);
    sum = bareprof_checksum(sum, packet->rest, packet->rest_count);
    bareprof_file_write(packet->lead, packet->lead_count);
    bareprof_file_write(packet->rest, packet->rest_count);
    bareprof_file_write(&sum, 1);
}

BAREPROF_COLD void bareprof_file_dump(void)
{
    /* A call takes a debugger some 100 ms, so packets are as long as they can be. */
    static const struct bareprof_sink bareprof_sink = {bareprof_put_checked,
                                                       BAREPROF_PACKET_MAX_WORDS - 2, true};

    /* A probe that reads the ring has most of the profile already, and takes the rest itself. */
    if (bareprof_control.magic == BAREPROF_MAGIC &&
        bareprof_control.request.mode != BAREPROF_TO_RING &&
        bareprof_file_open(bareprof_file_begun)) {
        bareprof_file_begun = true;
        bareprof_dump_cores(&bareprof_sink, BAREPROF_END);
        bareprof_semihost(BAREPROF_SYS_CLOSE, &bareprof_host_file);
    }
}

#endif
