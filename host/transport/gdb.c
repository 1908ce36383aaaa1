#include "transport/gdb.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "os/clock.h"
#include "transport/gdb_console.h"
#include "transport/gdb_packet.h"

#define INTERRUPT_CHECK_SECONDS 0.1
#define PARTING_SECONDS 0.05

enum {
    NO_REGISTER = -1,
    UNKNOWN_REGISTER = -2,
    DESCRIPTION_BYTES = 1 << 18,
    MOST_INCLUDES = 16
};

struct gdb {
    struct debug_link link;
    struct gdb_remote remote;
    void (*console)(FILE *stream, const char *data, size_t size);
    bool detach_resumes;
    int psp_number;
};

static bool read_memory(void *context, uint64_t address, void *data, size_t size,
                        struct error *error)
{
    return gdb_remote_read(&((struct gdb *)context)->remote, address, data, size, error);
}

static bool write_memory(void *context, uint64_t address, const void *data, size_t size,
                         struct error *error)
{
    return gdb_remote_write(&((struct gdb *)context)->remote, address, data, size, error);
}

static bool resume(struct debug_link *link, struct error *error)
{
    struct gdb *gdb = link->memory.context;
    link->state = DEBUG_RUNNING;
    return gdb_remote_send(&gdb->remote, "c", error);
}

/* QEMU 10 reports no stop of a target that runs on from a semihosting call. So it is told to halt
 * after the call, and is then resumed in the usual way. */
static bool serve_call(struct gdb *gdb, enum debug_state state, struct error *error)
{
    if (!gdb_console_serve(&gdb->remote, gdb->console, gdb->link.emulated, error)) {
        return false;
    }
    if (!gdb->link.emulated) {
        return true;
    }
    enum stream_status status =
        gdb_remote_receive(&gdb->remote, clock_now() + DEBUG_REPLY_SECONDS, error);
    if (status != STREAM_DATA) {
        return status == STREAM_TIMEOUT && gdb_remote_fail(&gdb->remote, error);
    }
    gdb->link.state = DEBUG_HELD;
    return state == DEBUG_HELD || resume(&gdb->link, error);
}

/* Takes a packet from a running target. A stop puts the link in the state given. */
static bool take_event(struct gdb *gdb, enum debug_state state, struct error *error)
{
    const char *event = gdb_remote_reply(&gdb->remote);
    if (gdb_is_stop(event)) {
        gdb->link.state = state;
    } else if (event[0] == 'F') {
        return serve_call(gdb, state, error);
    } else if (gdb_is_exit(event) || event[0] == 'E') {
        error_set(error, "it no longer has the target ('%.24s')", event);
        return gdb_remote_fail(&gdb->remote, error);
    }
    return true;
}

static bool wait_for_stop(struct debug_link *link, double seconds, struct error *error)
{
    struct gdb *gdb = link->memory.context;
    double deadline = clock_now() + seconds;
    do {
        double soon = MIN(deadline, clock_now() + INTERRUPT_CHECK_SECONDS);
        enum stream_status status = gdb_remote_receive(&gdb->remote, soon, error);
        if (status == STREAM_CLOSED ||
            (status == STREAM_DATA && !take_event(gdb, DEBUG_STOPPED, error))) {
            return false;
        }
    } while (link->state == DEBUG_RUNNING && clock_now() < deadline && !interrupt_requested());
    return true;
}

/* Servers do not agree on the signal for an interrupt, so any stop that follows ours is ours. The
 * byte is lost on a target that is in a semihosting call, so it is repeated after each. */
static bool halt(struct debug_link *link, struct error *error)
{
    struct gdb *gdb = link->memory.context;
    double deadline = clock_now() + DEBUG_REPLY_SECONDS;
    if (!wait_for_stop(link, 0, error)) {
        return false;
    }
    while (link->state == DEBUG_RUNNING) {
        if (!gdb_remote_interrupt(&gdb->remote, error)) {
            return false;
        }
        enum stream_status status = gdb_remote_receive(&gdb->remote, deadline, error);
        if (status == STREAM_CLOSED ||
            (status == STREAM_DATA && !take_event(gdb, DEBUG_HELD, error))) {
            return false;
        }
        if (link->state == DEBUG_RUNNING && (status == STREAM_TIMEOUT || clock_now() > deadline)) {
            error_set(error, "no answer to a request to halt the target");
            return gdb_remote_fail(&gdb->remote, error);
        }
    }
    return true;
}

/* Appends one file of the target description, or as much of it as the server gives. */
static void fetch_description(struct gdb *gdb, const char *file, struct buffer *text)
{
    struct error ignored;
    const char *part = "m";
    buffer_extend(text, 0);
    while (part[0] == 'm' && text->size < DESCRIPTION_BYTES) {
        part = gdb_remote_ask(&gdb->remote, &ignored, "qXfer:features:read:%s:%zx,%zx", file,
                              text->size, gdb->remote.packet_bytes / 2);
        if (part == NULL || (part[0] != 'm' && part[0] != 'l') || part[1] == '\0') {
            return;
        }
        buffer_printf(text, "%s", part + 1);
    }
}

static void find_psp(struct gdb *gdb, const char *file, unsigned *next_number, unsigned *includes)
{
    struct buffer text = {0};
    fetch_description(gdb, file, &text);
    struct gdb_description walk = {(const char *)text.data, *next_number};
    char name[64];
    enum gdb_element element;
    while ((element = gdb_next_element(&walk, name, sizeof name)) != GDB_NO_MORE) {
        if (element == GDB_INCLUDE && strpbrk(name, "$#") == NULL && ++*includes <= MOST_INCLUDES) {
            find_psp(gdb, name, &walk.next_number, includes);
        } else if (element == GDB_REGISTER && strcmp(name, "psp") == 0) {
            gdb->psp_number = (int)((walk.next_number - 1) & 0xffff);
        }
    }
    *next_number = walk.next_number;
    buffer_free(&text);
}

static bool read_psp(struct gdb *gdb, uint32_t *psp, struct error *error)
{
    if (gdb->psp_number == UNKNOWN_REGISTER) {
        gdb->psp_number = NO_REGISTER;
        find_psp(gdb, "target.xml", &(unsigned){0}, &(unsigned){0});
    }
    if (gdb->psp_number == NO_REGISTER) {
        return true;
    }
    const char *reply = gdb_remote_ask(&gdb->remote, error, "p%x", (unsigned)gdb->psp_number);
    *psp = reply != NULL ? (uint32_t)gdb_parse_register(reply, 4) : 0;
    return reply != NULL;
}

/* Every server begins `g` with the general registers and the PC. */
static bool read_registers(struct debug_link *link, bool all, struct debug_registers *registers,
                           struct error *error)
{
    struct gdb *gdb = link->memory.context;
    size_t width = link->family == DEBUG_RISCV64 ? 8 : 4;
    size_t pc_number = link->family == DEBUG_CORTEX_M || link->family == DEBUG_CORTEX_A ? 15 : 32;
    const char *reply = gdb_remote_ask(&gdb->remote, error, "g");
    if (reply == NULL) {
        return false;
    }
    if (strlen(reply) < (pc_number + 1) * 2 * width) {
        return error_set(error, "the GDB server could not read the registers: it answered '%.24s'",
                         reply);
    }
    *registers =
        (struct debug_registers){.pc = gdb_parse_register(reply + pc_number * 2 * width, width)};
    for (size_t i = 0; i <= pc_number && i < COUNT_OF(registers->general); i++) {
        registers->general[i] = gdb_parse_register(reply + i * 2 * width, width);
    }
    return !all || link->family != DEBUG_CORTEX_M || read_psp(gdb, &registers->psp, error);
}

static bool breakpoint(struct debug_link *link, uint64_t address, bool set, struct error *error)
{
    struct gdb *gdb = link->memory.context;
    const char *reply =
        gdb_remote_ask(&gdb->remote, error, "%c1,%" PRIx64 ",2", set ? 'Z' : 'z', address);
    return reply != NULL &&
           (strcmp(reply, "OK") == 0 ||
            error_set(error, "the GDB server has no hardware breakpoint to spare"));
}

/* After `c`, pyOCD up to 0.39 waits for a stop. It does not see the socket close, and so takes no
 * other client. In non-stop mode it resumes the target and goes on listening. */
static bool resume_non_stop(struct gdb *gdb)
{
    struct error ignored;
    const char *reply = gdb_remote_ask(&gdb->remote, &ignored, "QNonStop:1");
    if (reply == NULL || strcmp(reply, "OK") != 0) {
        return false;
    }
    reply = gdb_remote_ask(&gdb->remote, &ignored, "vCont;c");
    return reply != NULL && strcmp(reply, "OK") == 0;
}

/* `D` resumes on some servers only, whereas all of them leave a running target running. */
static void close_link(struct debug_link *link)
{
    struct gdb *gdb = link->memory.context;
    struct error ignored;
    bool non_stop = gdb->remote.offers_non_stop;
    if ((gdb->detach_resumes || non_stop) && link->state == DEBUG_RUNNING) {
        halt(link, &ignored);
    }
    if (gdb->detach_resumes && link->state == DEBUG_HELD) {
        gdb_remote_ask(&gdb->remote, &ignored, "D;1");
    } else if (link->state == DEBUG_HELD && !(non_stop && resume_non_stop(gdb))) {
        resume(link, &ignored);
    }
    if (link->state == DEBUG_RUNNING && !link->broken) {
        /* To close with an acknowledgement unread would reset the connection, and might lose `c`.
         */
        gdb_remote_receive(&gdb->remote, clock_now() + PARTING_SECONDS, &ignored);
    }
    gdb_remote_close(&gdb->remote);
    free(gdb);
}

/* Black Magic has no target until it has scanned for one. */
static bool scan_and_attach(struct gdb *gdb, struct error *error)
{
    struct buffer targets = {0};
    bool scanned = gdb_remote_monitor(&gdb->remote, "swdp_scan", &targets, error);
    buffer_free(&targets);
    const char *reply = scanned ? gdb_remote_ask(&gdb->remote, error, "vAttach;1") : NULL;
    if (reply != NULL && !gdb_is_stop(reply)) {
        error_set(error, "it finds no target. Check the wiring and the board's power");
        return gdb_remote_fail(&gdb->remote, error);
    }
    gdb->detach_resumes = true;
    return reply != NULL;
}

/* Only QEMU tells. Our connection makes a plain "paused"; a breakpoint or -S adds a reason. */
static bool ask_why_paused(struct gdb *gdb, struct error *error)
{
    struct buffer status = {0};
    bool ok = gdb_remote_monitor(&gdb->remote, "info status", &status, error);
    if (strstr((const char *)status.data, "paused (") != NULL) {
        gdb->link.state = DEBUG_STOPPED;
    }
    buffer_free(&status);
    return ok;
}

static bool attach(struct gdb *gdb, struct error *error)
{
    const char *reply = gdb_remote_ask(&gdb->remote, error, "?");
    if (reply == NULL) {
        return false;
    }
    gdb->link.state = DEBUG_HELD;
    if (!gdb_is_stop(reply)) {
        return scan_and_attach(gdb, error);
    }

    reply = gdb_remote_ask(&gdb->remote, error, "qqemu.sstepbits");
    if (reply != NULL && strncmp(reply, "ENABLE=", 7) == 0) {
        gdb->detach_resumes = true;
        gdb->link.emulated = true;
        return ask_why_paused(gdb, error);
    }
    return reply != NULL;
}

struct debug_link *gdb_connect(const struct server_address *address, enum debug_family family,
                               void (*console)(FILE *stream, const char *data, size_t size),
                               struct error *error)
{
    static const struct debug_operations operations = {
        halt, wait_for_stop, resume, read_registers, breakpoint, close_link,
    };
    struct gdb *gdb = memory_allocate(1, sizeof *gdb);
    gdb->link = (struct debug_link){
        .operations = &operations,
        .memory = {.context = gdb, .read = read_memory, .write = write_memory},
        .family = family,
        .state = DEBUG_STOPPED,
        .reads_need_halt = true,
        .halts_on_connect = true,
    };
    gdb->console = console;
    gdb->psp_number = UNKNOWN_REGISTER;
    if (!gdb_remote_open(&gdb->remote, address, &gdb->link.broken, error) || !attach(gdb, error)) {
        close_link(&gdb->link);
        return NULL;
    }
    return &gdb->link;
}
