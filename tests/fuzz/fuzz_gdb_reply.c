/* Bytes from a GDB server, in two pieces, through everything that parses a reply. */
#include <string.h>

#include "base/memory.h"
#include "transport/gdb_packet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void parse_payload(const char *text)
{
    uint8_t bytes[64];
    size_t count = gdb_parse_hex(text, bytes, sizeof bytes);
    if (count != 0 && 2 * count != strlen(text)) {
        abort();
    }
    gdb_parse_register(text, 8);
    if (gdb_is_stop(text) + gdb_is_exit(text) + gdb_is_console_text(text) > 1) {
        abort();
    }
    struct gdb_description description = {text, 0};
    char name[16];
    while (gdb_next_element(&description, name, sizeof name) != GDB_NO_MORE) {
        if (strlen(name) >= sizeof name) {
            abort();
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer input = {0};
    struct buffer payload = {0};
    const size_t cuts[] = {0, size / 3, size};
    for (size_t piece = 0; piece < 2; piece++) {
        buffer_append(&input, data + cuts[piece], cuts[piece + 1] - cuts[piece]);
        for (enum gdb_token token; (token = gdb_next_token(&input, &payload)) != GDB_INCOMPLETE;) {
            if (token == GDB_PACKET) {
                char *exact = string_copy((const char *)payload.data);
                parse_payload(exact);
                free(exact);
            }
        }
    }

    /* The same bytes again with a right checksum, which mutation alone would seldom find. */
    char *text = string_copy_length((const char *)data, size);
    input.size = 0;
    gdb_put_packet(&input, text);
    gdb_next_token(&input, &payload);
    parse_payload(text);
    free(text);
    buffer_free(&input);
    buffer_free(&payload);
    return 0;
}
