#include "transport/openocd.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "os/clock.h"
#include "os/stream.h"
#include "transport/tcl.h"

#define FLASH_SECONDS 300.0
#define POLL_SECONDS 0.02 /* also how soon OpenOCD serves a semihosting call */

enum {
    WORDS_A_COMMAND = 1024,
    MAX_REPLY_BYTES = 1 << 20
};

struct openocd {
    struct debug_link link;
    struct server_address address;
    struct stream *stream;
    struct buffer script; /* the next one, as it is put together */
    struct buffer reply;
    const char *result; /* in `reply` */
};

static bool break_off(struct openocd *openocd, struct error *error)
{
    openocd->link.broken = true;
    return error_prefix(error, "OpenOCD at %s:%u", openocd->address.host, openocd->address.port);
}

static bool exchange(struct openocd *openocd, double seconds, struct error *error)
{
    double deadline = clock_now() + seconds;
    struct buffer request = {0};
    tcl_put_request(&request, (const char *)openocd->script.data);
    bool ok = stream_write(openocd->stream, request.data, request.size, deadline, error);
    buffer_free(&request);

    struct buffer *reply = &openocd->reply;
    reply->size = 0;
    while (ok && (reply->size == 0 || reply->data[reply->size - 1] != TCL_END)) {
        if (reply->size > MAX_REPLY_BYTES || clock_now() > deadline) {
            return error_set(error, "its reply has no end");
        }
        ok = stream_read(openocd->stream, reply, deadline, error) == STREAM_DATA;
    }
    if (ok) {
        reply->data[reply->size - 1] = '\0';
    }
    return ok;
}

/* Runs the script that has been put together. `action` completes "OpenOCD could not". */
static bool run_for(struct openocd *openocd, double seconds, const char *action,
                    struct error *error)
{
    bool answered = openocd->link.broken ? error_set(error, "the connection has failed")
                                         : exchange(openocd, seconds, error);
    openocd->script.size = 0;
    if (!answered) {
        return break_off(openocd, error);
    }
    enum tcl_reply reply = tcl_parse_reply((const char *)openocd->reply.data, &openocd->result);
    if (reply == TCL_FOREIGN) {
        error_set(error, "its reply is not one of Tcl's");
        return break_off(openocd, error);
    }
    if (reply == TCL_FAILED) {
        char reason[400];
        tcl_summarize_failure(openocd->result, reason, sizeof reason);
        return error_set(error, "OpenOCD could not %s: %s", action, reason);
    }
    return true;
}

static bool run(struct openocd *openocd, const char *script, const char *action,
                struct error *error)
{
    buffer_printf(&openocd->script, "%s", script);
    return run_for(openocd, DEBUG_REPLY_SECONDS, action, error);
}

static bool run_for_words(struct openocd *openocd, uint64_t address, uint64_t *words, size_t count,
                          struct error *error)
{
    char action[48];
    snprintf(action, sizeof action, "read at 0x%08" PRIx64, address);
    return run_for(openocd, DEBUG_REPLY_SECONDS, action, error) &&
           (tcl_parse_numbers(openocd->result, UINT32_MAX, words, count) ||
            error_set(error, "OpenOCD could not %s: it did not give %zu words", action, count));
}

static bool read_memory(void *context, uint64_t address, void *data, size_t size,
                        struct error *error)
{
    struct openocd *openocd = context;
    uint8_t *bytes = data;
    for (size_t done = 0; done < size;) {
        uint64_t words[WORDS_A_COMMAND] = {0};
        size_t count = MIN((size - done) / 4, COUNT_OF(words));
        buffer_printf(&openocd->script, "read_memory 0x%" PRIx64 " 32 %zu", address + done, count);
        if (!run_for_words(openocd, address + done, words, count, error)) {
            return false;
        }
        for (size_t i = 0; i < count * 4; i++) {
            bytes[done++] = (uint8_t)(words[i / 4] >> i % 4 * 8);
        }
    }
    return true;
}

static bool write_memory(void *context, uint64_t address, const void *data, size_t size,
                         struct error *error)
{
    struct openocd *openocd = context;
    struct cursor words = cursor_over(data, size);
    while (cursor_left(&words) > 0) {
        char action[48];
        snprintf(action, sizeof action, "write at 0x%08" PRIx64, address + words.offset);
        buffer_printf(&openocd->script, "write_memory 0x%" PRIx64 " 32 {", address + words.offset);
        for (size_t i = 0; i < WORDS_A_COMMAND && cursor_left(&words) > 0; i++) {
            buffer_printf(&openocd->script, " 0x%" PRIx32, cursor_u32(&words));
        }
        if (!run(openocd, "}", action, error)) {
            return false;
        }
    }
    return true;
}

bool openocd_read_often(struct debug_link *link, uint64_t address, uint32_t *words, size_t count,
                        struct error *error)
{
    struct openocd *openocd = link->memory.context;
    uint64_t *numbers = memory_allocate(count, sizeof *numbers);
    buffer_printf(&openocd->script, "lmap _ [lrepeat %zu 0] {read_memory 0x%" PRIx64 " 32 1}",
                  count, address);
    bool ok = run_for_words(openocd, address, numbers, count, error);
    for (size_t i = 0; i < count; i++) {
        words[i] = (uint32_t)numbers[i];
    }
    free(numbers);
    return ok;
}

/* Runs `then` if the target is running, and notes if it is not. */
static bool poll_state(struct openocd *openocd, const char *then, const char *action,
                       struct error *error)
{
    buffer_printf(&openocd->script,
                  "catch {[target current] arp_poll}; set _state [[target current] curstate]; "
                  "if {$_state eq {running}} {%s}; set _state",
                  then);
    if (!run_for(openocd, DEBUG_REPLY_SECONDS, action, error)) {
        return false;
    }
    if (strcmp(openocd->result, "halted") == 0) {
        openocd->link.state = DEBUG_STOPPED;
    }
    return true;
}

static bool halt(struct debug_link *link, struct error *error)
{
    struct openocd *openocd = link->memory.context;
    if (!poll_state(openocd, "halt 1000", "halt the target", error)) {
        return false;
    }
    if (strcmp(openocd->result, "running") == 0) {
        link->state = DEBUG_HELD;
    }
    return link->state != DEBUG_RUNNING ||
           error_set(error, "OpenOCD could not halt the target, whose state is '%.20s'",
                     openocd->result);
}

static bool wait_for_stop(struct debug_link *link, double seconds, struct error *error)
{
    double deadline = clock_now() + seconds;
    do {
        clock_pause(MAX(MIN(deadline - clock_now(), POLL_SECONDS), 0));
        if (!poll_state(link->memory.context, "", "poll the target", error)) {
            return false;
        }
    } while (link->state == DEBUG_RUNNING && clock_now() < deadline && !interrupt_requested());
    return true;
}

static bool resume(struct debug_link *link, struct error *error)
{
    if (!run(link->memory.context, "resume", "resume the target", error)) {
        return false;
    }
    link->state = DEBUG_RUNNING;
    return true;
}

static bool read_registers(struct debug_link *link, bool all, struct debug_registers *registers,
                           struct error *error)
{
    enum {
        GENERAL = 15
    }; /* enough to unwind, on every family */
    struct openocd *openocd = link->memory.context;
    bool arm = link->family == DEBUG_CORTEX_M || link->family == DEBUG_CORTEX_A;
    bool psp = all && link->family == DEBUG_CORTEX_M;
    const char *general = arm ? "r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 sp lr"
                              : "zero ra sp gp tp t0 t1 t2 fp s1 a0 a1 a2 a3 a4";
    buffer_printf(&openocd->script, "lmap _ {pc %s %s} {dict get [get_reg $_] $_}",
                  all ? general : "", psp ? "psp" : "");
    uint64_t values[1 + GENERAL + 1] = {0};
    if (!run_for(openocd, DEBUG_REPLY_SECONDS, "read the registers", error)) {
        return false;
    }
    if (!tcl_parse_numbers(openocd->result, UINT64_MAX, values, 1U + all * GENERAL + psp)) {
        return error_set(error, "OpenOCD could not read the registers: it gave no numbers");
    }
    *registers = (struct debug_registers){.pc = values[0], .psp = (uint32_t)values[1 + GENERAL]};
    memcpy(registers->general, values + 1, GENERAL * sizeof *values);
    registers->general[GENERAL] = arm ? registers->pc : 0;
    return true;
}

static bool breakpoint(struct debug_link *link, uint64_t address, bool set, struct error *error)
{
    struct openocd *openocd = link->memory.context;
    buffer_printf(&openocd->script, set ? "bp 0x%" PRIx64 " 2 hw" : "rbp 0x%" PRIx64, address);
    return run_for(openocd, DEBUG_REPLY_SECONDS, set ? "set a breakpoint" : "clear a breakpoint",
                   error);
}

static void close_link(struct debug_link *link)
{
    struct openocd *openocd = link->memory.context;
    struct error ignored;
    if (link->state == DEBUG_HELD) {
        resume(link, &ignored);
    }
    stream_close(openocd->stream);
    buffer_free(&openocd->script);
    buffer_free(&openocd->reply);
    free(openocd);
}

/* Bit 27 of CSW makes the debugger's accesses look in the data cache. These are the cores with one:
 * Cortex-M7, M55 and M85. */
static const char see_through_cache[] =
    "if {([read_memory 0xe000ed00 32 1] >> 4 & 0xfff) in {3111 3362 3363}} {"
    "set _dap [[target current] cget -dap]; "
    "catch {$_dap apsel [[target current] cget -ap-num]}; "
    "$_dap apcsw 0x08000000 0x08000000}";

static bool prepare(struct openocd *openocd, struct error *error)
{
    struct debug_link *link = &openocd->link;
    if (!run(openocd, "info commands read_memory", "list its commands", error)) {
        return error_append(error, ". Is that its Tcl port (%u by default)?", OPENOCD_TCL_PORT);
    }
    if (openocd->result[0] == '\0') {
        return error_set(error, "this OpenOCD is older than 0.12: update it, or use --gdb");
    }
    if (!poll_state(openocd, "", "find a target", error)) {
        return false;
    }

    /* Neither applies to every adapter and core, and a pull can do without. */
    struct error ignored;
    run(openocd, "arm semihosting enable", "", &ignored);
    if (link->family == DEBUG_CORTEX_M) {
        run(openocd, see_through_cache, "", &ignored);
    }
    return true;
}

struct debug_link *openocd_connect(const struct server_address *address, enum debug_family family,
                                   struct error *error)
{
    static const struct debug_operations operations = {
        halt, wait_for_stop, resume, read_registers, breakpoint, close_link,
    };
    struct stream *stream =
        stream_connect(address->host, address->port, clock_now() + DEBUG_REPLY_SECONDS, error);
    if (stream == NULL) {
        error_append(error,
                     ". Start OpenOCD first, or let gmonpull start it: --openocd-config FILE");
        return NULL;
    }
    struct openocd *openocd = memory_allocate(1, sizeof *openocd);
    openocd->link = (struct debug_link){
        .operations = &operations,
        .memory = {.context = openocd, .read = read_memory, .write = write_memory},
        .family = family,
        .reads_need_halt = family != DEBUG_CORTEX_M,
    };
    openocd->address = *address;
    openocd->stream = stream;
    if (!prepare(openocd, error)) {
        close_link(&openocd->link);
        return NULL;
    }
    return &openocd->link;
}

bool openocd_flash(struct debug_link *link, const char *path, struct error *error)
{
    struct openocd *openocd = link->memory.context;
    buffer_printf(&openocd->script, "set _file");
    tcl_put_word(&openocd->script, path);
    buffer_printf(&openocd->script,
                  "; capture {if {[llength [flash list]]} {program $_file} "
                  "else {reset init; load_image $_file}; reset halt; wait_halt 1000}");
    if (!run_for(openocd, FLASH_SECONDS, "program the chip", error)) {
        return false;
    }
    link->state = DEBUG_HELD;
    return true;
}

/* `profile` resumes a target that halts meanwhile, and skips a BKPT to do so. A breakpoint on the
 * spot makes it halt again at once. */
bool openocd_sample_burst(struct debug_link *link, const struct openocd_burst *burst,
                          uint64_t *reads, struct error *error)
{
    static const char total[] = "Profiling completed. ";
    struct openocd *openocd = link->memory.context;
    buffer_printf(&openocd->script,
                  "set _target [target current]; set _usual [$_target cget -event halted]; "
                  "set _pins {}; $_target configure -event halted {catch {"
                  "set _pc [dict get [get_reg pc] pc]; bp $_pc 2 hw; lappend ::_pins $_pc}}; "
                  "catch {capture [list profile %d",
                  burst->whole_second);
    tcl_put_word(&openocd->script, burst->path);
    buffer_printf(&openocd->script,
                  " 0x%" PRIx64 " 0x%" PRIx64 "]} _log; $_target configure -event halted $_usual; "
                  "foreach _ $_pins {catch {wait_halt 100}; rbp $_}; set _log",
                  burst->start, burst->end);
    if (!run_for(openocd, burst->timeout, "sample", error)) {
        return false;
    }
    const char *count = strstr(openocd->result, total);
    *reads = count != NULL ? strtoull(count + strlen(total), NULL, 10) : 0;
    return *reads > 0 || error_set(error, "OpenOCD did not say how many samples it took");
}

bool openocd_glimpse_pc(struct debug_link *link, uint64_t *pc, struct error *error)
{
    enum {
        DHCSR,
        DCRSR,
        DCRDR,
        WORDS,
        HALTED_AND_READY = 3 << 16
    };
    static const char glimpse[] = "catch {write_memory 0xe000edf0 32 0xa05f0003; " /* halt */
                                  "write_memory 0xe000edf4 32 15; "                /* the PC */
                                  "read_memory 0xe000edf0 32 3} _state; "
                                  "write_memory 0xe000edf0 32 0xa05f0001";
    struct openocd *openocd = link->memory.context;
    uint64_t words[WORDS] = {0};
    if (!poll_state(openocd, glimpse, "halt the target", error)) {
        return false;
    }
    bool read = tcl_parse_numbers(openocd->result, UINT32_MAX, words, WORDS) &&
                (words[DHCSR] & HALTED_AND_READY) == HALTED_AND_READY;
    *pc = words[DCRDR];
    return read || link->state == DEBUG_STOPPED || error_set(error, "the core did not halt");
}
