/* A reply from OpenOCD's Tcl port, and the same bytes as a file name. */
#include <string.h>

#include "base/memory.h"
#include "transport/server_address.h"
#include "transport/tcl.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = string_copy_length((const char *)data, size);
    const char *result = text;
    tcl_parse_reply(text, &result);
    for (size_t count = 0; count <= 4; count++) {
        uint64_t words[4] = {0};
        if (tcl_parse_numbers(result, UINT32_MAX, words, count) && words[0] > UINT32_MAX) {
            abort();
        }
    }
    char summary[40];
    tcl_summarize_failure(result, summary, sizeof summary);
    if (strpbrk(summary, "\r\n") != NULL) {
        abort();
    }

    struct buffer word = {0};
    tcl_put_word(&word, text);
    const char *inside = (const char *)word.data + strlen(" \"");
    if (strcspn(inside, "\"$[]{}\n\x1a") != strlen(inside) - 1) {
        abort();
    }
    buffer_free(&word);

    struct server_address address;
    struct error error;
    server_address_parse(text, 1, &address, &error);
    free(text);
    return 0;
}
