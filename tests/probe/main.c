/* virtual_probe LISTENER GDB QTEST: three inherited sockets. It serves one OpenOCD at a time on the
 * first. A test steers it with lines on standard input, each answered by the counts so far:
 *
 *   run | reset | no-pcsr | unplug | counts
 *   bkpt ADDRESS                              the firmware has a BKPT there
 *   allow START END                           writes there are not stray
 *   sound | zeros N | junk N | stale N | errors N      spoil one read of RAM in N
 */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bus.h"
#include "core.h"
#include "jtag.h"
#include "qemu.h"

static int cable = -1;

static void unplug(void)
{
    close(cable);
    cable = -1;
}

static void serve_openocd(void)
{
    static char commands[65536];
    static char answers[sizeof commands];
    ssize_t count = recv(cable, commands, sizeof commands, 0);
    if (count <= 0) {
        unplug();
        return;
    }
    size_t answered = jtag_bitbang(commands, (size_t)count, answers);
    if (answered > 0) {
        send(cable, answers, answered, MSG_NOSIGNAL);
    }
}

static bool obey(const char *word, uint32_t first, uint32_t second)
{
    static const char *const faults[] = {
        [BUS_SOUND] = "sound", [BUS_ZEROS] = "zeros",  [BUS_JUNK] = "junk",
        [BUS_STALE] = "stale", [BUS_ERROR] = "errors",
    };
    for (enum bus_fault fault = BUS_SOUND; fault <= BUS_ERROR; fault++) {
        if (strcmp(word, faults[fault]) == 0) {
            bus_inject(fault, first);
            return true;
        }
    }
    if (strcmp(word, "run") == 0) {
        core_run();
    } else if (strcmp(word, "reset") == 0) {
        core_reset();
    } else if (strcmp(word, "no-pcsr") == 0) {
        core_remove_pcsr();
    } else if (strcmp(word, "unplug") == 0) {
        unplug();
    } else if (strcmp(word, "bkpt") == 0) {
        core_plant_bkpt(first);
    } else if (strcmp(word, "allow") == 0) {
        bus_allow_writes(first, second);
    } else {
        return strcmp(word, "counts") == 0;
    }
    return true;
}

static bool serve_test(void)
{
    char line[128];
    char word[16] = "";
    unsigned first = 0;
    unsigned second = 0;
    if (fgets(line, sizeof line, stdin) == NULL) {
        return false;
    }
    if (sscanf(line, "%15s %u %u", word, &first, &second) < 1 || !obey(word, first, second)) {
        fprintf(stderr, "virtual_probe: unknown command: %s", line);
        return false;
    }
    const struct bus_traffic *traffic = bus_traffic();
    printf("halts=%u bytes_read=%lu bytes_written=%lu stray_writes=%lu spoiled_words=%lu\n",
           core_halts(), traffic->bytes_read, traffic->bytes_written, traffic->stray_writes,
           traffic->spoiled_words);
    return fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: virtual_probe LISTENER GDB QTEST\n", stderr);
        return EXIT_FAILURE;
    }
    int listener = atoi(argv[1]);
    qemu_attach(atoi(argv[2]), atoi(argv[3]));
    for (;;) {
        struct pollfd sources[] = {
            {.fd = STDIN_FILENO, .events = POLLIN},
            {.fd = cable >= 0 ? cable : listener, .events = POLLIN},
        };
        poll(sources, 2, -1);
        if (sources[0].revents != 0) {
            if (!serve_test()) {
                return EXIT_SUCCESS;
            }
        } else if (cable >= 0) {
            serve_openocd();
        } else {
            cable = accept(listener, NULL, NULL);
            setsockopt(cable, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        }
    }
}
