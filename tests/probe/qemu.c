#include "qemu.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PERIPHERAL_BASE 0x40000000U

enum {
    WORDS_AHEAD = 64,
    MOST_POSTED = 64
};

static FILE *gdb;
static FILE *qtest;
static char reply[4096];

/* An exchange with QEMU costs far more than a word, so block transfers go in batches. */
static struct {
    uint32_t address;
    unsigned left;
    const char *digits;
    char text[sizeof reply];
} ahead;

static struct {
    unsigned count;
    size_t size;
    char text[MOST_POSTED * sizeof "writel 0x12345678 0x12345678\n"];
} posted;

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

static void settle_writes(void)
{
    dprintf(fileno(qtest), "%.*s", (int)posted.size, posted.text);
    for (; posted.count > 0; posted.count--) {
        read_until(qtest, '\n');
    }
    posted.size = 0;
}

void qemu_end_transfer(void)
{
    settle_writes();
    ahead.left = 0;
}

uint32_t qemu_read(uint32_t address)
{
    settle_writes();
    if (ahead.left == 0 || address != ahead.address) {
        ahead.left = address < PERIPHERAL_BASE ? WORDS_AHEAD - address / 4 % WORDS_AHEAD : 1;
        ahead.digits = ahead.text + strlen("OK 0x");
        dprintf(fileno(qtest), "read 0x%x %u\n", address, 4 * ahead.left);
        snprintf(ahead.text, sizeof ahead.text, "%s", read_until(qtest, '\n'));
    }
    unsigned word = 0;
    sscanf(ahead.digits, "%8x", &word);
    ahead.digits += 8;
    ahead.address = address + 4;
    ahead.left--;
    return __builtin_bswap32(word);
}

void qemu_write(uint32_t address, uint32_t value, unsigned bytes)
{
    ahead.left = 0;
    posted.size += (size_t)snprintf(posted.text + posted.size, sizeof posted.text - posted.size,
                                    "write%c 0x%x 0x%x\n", "?bw?l"[bytes], address, value);
    if (++posted.count == MOST_POSTED) {
        settle_writes();
    }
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

uint32_t qemu_pc(bool *moved)
{
    static char before[sizeof reply];
    const char *registers = ask("g");
    *moved = strcmp(registers, before) != 0;
    snprintf(before, sizeof before, "%s", registers);
    char digits[9];
    snprintf(digits, sizeof digits, "%.8s", registers + 8 * QEMU_PC);
    return __builtin_bswap32((uint32_t)strtoul(digits, NULL, 16));
}

void qemu_set_register(unsigned number, uint32_t value)
{
    ask("P%x=%08x", number, __builtin_bswap32(value));
}
