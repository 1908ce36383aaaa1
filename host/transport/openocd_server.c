#include "transport/openocd_server.h"

#include <string.h>

#include "base/memory.h"
#include "os/child.h"
#include "os/clock.h"
#include "transport/tcl.h"

#define START_SECONDS 20.0
#define STOP_SECONDS 2.0
#define PORTS "bindto 127.0.0.1; gdb_port disabled; telnet_port disabled; tcl_port 0"
#define LISTENING "Listening on port "
#define FOR_TCL " for tcl connections"

enum {
    LOG_BYTES = 16384
};

struct openocd_server {
    struct child *child;
    void (*console)(FILE *stream, const char *data, size_t size);
    struct buffer log; /* its end: OpenOCD logs every word that we read */
};

static void take_output(void *context, bool is_stderr, const char *data, size_t size)
{
    struct openocd_server *server = context;
    if (!is_stderr) {
        server->console(stdout, data, size);
        return;
    }
    if (server->log.size > 2 * LOG_BYTES) {
        buffer_consume(&server->log, server->log.size - LOG_BYTES);
    }
    buffer_append(&server->log, data, size);
}

static bool logged(const struct openocd_server *server, const char *text)
{
    return server->log.size > 0 && strstr((const char *)server->log.data, text) != NULL;
}

void openocd_server_explain(const struct openocd_server *server, struct error *error)
{
    if (logged(server, "Error")) {
        char reason[400];
        tcl_summarize_failure((const char *)server->log.data, reason, sizeof reason);
        error_append(error, " (OpenOCD said: %s)", reason);
    }
}

/* OpenOCD chooses its port. One that we chose could go to another program before OpenOCD had it. */
static bool find_port(const struct openocd_server *server, uint16_t *port)
{
    const char *log = server->log.size > 0 ? (const char *)server->log.data : "";
    for (const char *at = log; (at = strstr(at, LISTENING)) != NULL; at++) {
        char *rest;
        *port = (uint16_t)strtoul(at + strlen(LISTENING), &rest, 10);
        if (strncmp(rest, FOR_TCL, strlen(FOR_TCL)) == 0) {
            return true;
        }
    }
    return false;
}

static bool await_ready(struct openocd_server *server, struct server_address *address,
                        struct error *error)
{
    double deadline = clock_now() + START_SECONDS;
    while (!find_port(server, &address->port)) {
        struct child_exit outcome;
        bool ended = child_wait(server->child, 0, &outcome);
        if (ended || clock_now() > deadline || interrupt_requested()) {
            error_set(error, ended ? "OpenOCD ended as it started" : "OpenOCD did not get ready");
            openocd_server_explain(server, error);
            return error_append(error, ". Check the scripts, the probe and the board's power");
        }
        clock_wait_for_event(MIN(deadline, clock_now() + 0.05));
    }
    return true;
}

/* One command line for all of it. `-f` is of no use, since it pastes its argument into a script.
 * The ports are set twice: first for scripts that call `init`, then over those that set their own.
 * The log is turned back on, since it is what tells the port. */
static void put_commands(struct buffer *commands, const char *const *scripts, size_t count)
{
    buffer_printf(commands, PORTS "; ");
    for (size_t i = 0; i < count; i++) {
        buffer_printf(commands, "script");
        tcl_put_word(commands, scripts[i]);
        buffer_printf(commands, "; ");
    }
    buffer_printf(commands, "if {[command mode] eq {config}} {" PORTS "}; "
                            "log_output default; debug_level 2; init");
}

struct openocd_server *openocd_server_start(const char *const *scripts, size_t count,
                                            void (*console)(FILE *stream, const char *data,
                                                            size_t size),
                                            struct server_address *address, struct error *error)
{
    *address = (struct server_address){.host = "127.0.0.1"};
    struct buffer commands = {0};
    put_commands(&commands, scripts, count);
    const char *arguments[] = {"openocd", "-c", (const char *)commands.data, NULL};

    struct openocd_server *server = memory_allocate(1, sizeof *server);
    server->console = console;
    struct child_options options = {
        .arguments = arguments, .output = take_output, .context = server};
    server->child = child_start(&options, error);
    buffer_free(&commands);
    if (server->child == NULL || !await_ready(server, address, error)) {
        openocd_server_stop(server);
        return NULL;
    }
    return server;
}

void openocd_server_stop(struct openocd_server *server)
{
    if (server != NULL) {
        child_destroy(server->child, STOP_SECONDS);
        buffer_free(&server->log);
        free(server);
    }
}
