#include "qemu.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *gdb;
static FILE *qtest;
static char reply[4096];

static int next_byte(FILE *stream)
{
    int byte = getc(stream);
    if (byte == EOF) {
        exit(EXIT_SUCCESS);
    }
    return byte;
}

static const char *read_until(FILE *stream, char end)
{
    size_t length = 0;
    for (int byte = next_byte(stream); byte != end; byte = next_byte(stream)) {
        if (length < sizeof reply - 1) {
            reply[length++] = (char)byte;
        }
    }
    reply[length] = '\0';
    return reply;
}

/* QEMU takes the next packet for an acknowledgement, so none is sent. */
static const char *receive_packet(void)
{
    read_until(gdb, '$');
    read_until(gdb, '#');
    next_byte(gdb);
    next_byte(gdb);
    return reply;
}

static void send_packet(const char *text)
{
    unsigned sum = 0;
    for (const char *at = text; *at != '\0'; at++) {
        sum += (unsigned char)*at;
    }
    dprintf(fileno(gdb), "$%s#%02x", text, sum & 0xff);
    read_until(gdb, '+');
}

__attribute__((format(printf, 1, 2))) static const char *ask(const char *format, ...)
{
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    send_packet(text);
    return receive_packet();
}

void qemu_attach(int gdb_socket, int qtest_socket)
{
    gdb = fdopen(gdb_socket, "r");
    qtest = fdopen(qtest_socket, "r");
    ask("qXfer:features:read:target.xml:0,400"); /* `p` and `P` are refused until then */
}

uint32_t qemu_read(uint32_t address)
{
    dprintf(fileno(qtest), "readl 0x%x\n", address);
    return (uint32_t)strtoul(read_until(qtest, '\n') + strlen("OK "), NULL, 16);
}

void qemu_write(uint32_t address, uint32_t value, unsigned bytes)
{
    dprintf(fileno(qtest), "write%c 0x%x 0x%x\n", "?bw?l"[bytes], address, value);
    read_until(qtest, '\n');
}

static bool await_stop(void)
{
    return strncmp(receive_packet(), "T05", 3) == 0;
}

bool qemu_stop(void)
{
    dprintf(fileno(gdb), "\x03");
    return await_stop();
}

bool qemu_hit_breakpoint(void)
{
    /* The stop may already be in the stream's buffer, where poll() would not see it. */
    int flags = fcntl(fileno(gdb), F_GETFL);
    fcntl(fileno(gdb), F_SETFL, flags | O_NONBLOCK);
    int byte = getc(gdb);
    fcntl(fileno(gdb), F_SETFL, flags);
    clearerr(gdb);
    return ungetc(byte, gdb) != EOF && await_stop();
}

void qemu_continue(void)
{
    send_packet("c");
}

void qemu_step(void)
{
    ask("s");
}

void qemu_reset(void)
{
    ask("qRcmd,73797374656d5f7265736574"); /* system_reset */
}

void qemu_breakpoint(uint32_t address, bool set)
{
    ask("%c1,%x,2", set ? 'Z' : 'z', address);
}

uint32_t qemu_register(unsigned number)
{
    return __builtin_bswap32((uint32_t)strtoul(ask("p%x", number), NULL, 16));
}

void qemu_set_register(unsigned number, uint32_t value)
{
    ask("P%x=%08x", number, __builtin_bswap32(value));
}
