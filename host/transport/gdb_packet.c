#include "transport/gdb_packet.h"

#include <ctype.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

enum {
    RUN_LENGTH_BIAS = 29,
    ESCAPE_BIT = 0x20
};

static uint8_t checksum(const uint8_t *bytes, size_t size)
{
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += bytes[i];
    }
    return (uint8_t)sum;
}

static int hex_byte(const char *digits)
{
    if (!isxdigit((unsigned char)digits[0]) || !isxdigit((unsigned char)digits[1])) {
        return -1;
    }
    return (int)strtol((char[]){digits[0], digits[1], '\0'}, NULL, 16);
}

static bool expand(const uint8_t *bytes, size_t size, struct buffer *payload)
{
    struct cursor cursor = cursor_over(bytes, size);
    payload->size = 0;
    buffer_extend(payload, 0);
    while (cursor_left(&cursor) > 0 && payload->size <= GDB_MAX_PACKET_BYTES) {
        uint8_t byte = cursor_u8(&cursor);
        int count = 1;
        if (byte == '}') {
            byte = cursor_u8(&cursor) ^ ESCAPE_BIT;
        } else if (byte == '*') {
            count = cursor_u8(&cursor) - RUN_LENGTH_BIAS;
            if (payload->size == 0 || count < 1) {
                return false;
            }
            byte = payload->data[payload->size - 1];
        }
        memset(buffer_extend(payload, (size_t)count), byte, (size_t)count);
    }
    return !cursor.overrun && payload->size <= GDB_MAX_PACKET_BYTES;
}

enum gdb_token gdb_next_token(struct buffer *input, struct buffer *payload)
{
    size_t start = 0;
    while (start < input->size && input->data[start] != '$' && input->data[start] != '-') {
        start++;
    }
    buffer_consume(input, start);
    if (input->size == 0) {
        return GDB_INCOMPLETE;
    }
    if (input->data[0] == '-') {
        buffer_consume(input, 1);
        return GDB_REFUSAL;
    }

    const uint8_t *body = input->data + 1;
    const uint8_t *end = memchr(body, '#', input->size - 1);
    if (end == NULL && input->size > GDB_MAX_PACKET_BYTES) {
        buffer_consume(input, input->size);
        return GDB_DAMAGED;
    }
    if (end == NULL || (size_t)(end - input->data) + 3 > input->size) {
        return GDB_INCOMPLETE;
    }
    size_t size = (size_t)(end - body);
    bool sound =
        hex_byte((const char *)end + 1) == checksum(body, size) && expand(body, size, payload);
    buffer_consume(input, size + 4);
    return sound ? GDB_PACKET : GDB_DAMAGED;
}

void gdb_put_packet(struct buffer *output, const char *payload)
{
    buffer_printf(output, "$%s#%02x", payload, checksum((const uint8_t *)payload, strlen(payload)));
}

void gdb_put_hex(struct buffer *text, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint8_t *digits = buffer_extend(text, 2 * size);
    for (size_t i = 0; i < size; i++) {
        digits[2 * i] = (uint8_t)HEX_DIGITS[bytes[i] >> 4];
        digits[2 * i + 1] = (uint8_t)HEX_DIGITS[bytes[i] & 15];
    }
}

size_t gdb_parse_hex(const char *text, void *data, size_t size)
{
    size_t digits = strspn(text, HEX_DIGITS);
    if (text[digits] != '\0' || digits % 2 != 0 || digits / 2 > size) {
        return 0;
    }
    for (size_t i = 0; i < digits / 2; i++) {
        ((uint8_t *)data)[i] = (uint8_t)hex_byte(text + 2 * i);
    }
    return digits / 2;
}

uint64_t gdb_parse_register(const char *text, size_t bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++) {
        int byte = hex_byte(text + 2 * i);
        if (byte < 0) {
            return 0;
        }
        value |= (uint64_t)byte << 8 * i;
    }
    return value;
}

static bool is_status(const char *payload, const char *letters)
{
    return payload[0] != '\0' && strchr(letters, payload[0]) != NULL && hex_byte(payload + 1) >= 0;
}

bool gdb_is_stop(const char *payload)
{
    return is_status(payload, "ST");
}

bool gdb_is_exit(const char *payload)
{
    return is_status(payload, "WX");
}

bool gdb_is_console_text(const char *payload)
{
    return payload[0] == 'O' && payload[1] != 'K';
}

/* Copies the value of an attribute of the tag that starts at `tag`, or nothing. */
static void attribute(const char *tag, const char *name, char *value, size_t size)
{
    const char *end = tag + strcspn(tag, ">");
    size_t length = strlen(name);
    value[0] = '\0';
    for (const char *at = tag; at + length + 2 < end; at++) {
        if (isspace((unsigned char)*at) && strncmp(at + 1, name, length) == 0 &&
            at[length + 1] == '=') {
            const char *text = at + length + 3;
            snprintf(value, size, "%.*s", (int)MIN(strcspn(text, "\"'>"), size), text);
            return;
        }
    }
}

enum gdb_element gdb_next_element(struct gdb_description *description, char *name, size_t size)
{
    for (const char *tag; (tag = strchr(description->at, '<')) != NULL;) {
        description->at = tag + strcspn(tag, ">");
        if (strncmp(tag, "<xi:include", 11) == 0) {
            attribute(tag, "href", name, size);
            return GDB_INCLUDE;
        }
        if (strncmp(tag, "<reg", 4) == 0 && isspace((unsigned char)tag[4])) {
            char number[16];
            attribute(tag, "regnum", number, sizeof number);
            if (number[0] != '\0') {
                description->next_number = (unsigned)strtoul(number, NULL, 10);
            }
            description->next_number++;
            attribute(tag, "name", name, size);
            return GDB_REGISTER;
        }
    }
    return GDB_NO_MORE;
}
