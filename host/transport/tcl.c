#include "transport/tcl.h"

#include <string.h>

#include "base/memory.h"

#define SPACE " \t\r\n"

void tcl_put_word(struct buffer *script, const char *text)
{
    buffer_printf(script, " \"");
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (*at < ' ' || strchr("\"$[]{}\\", *at) != NULL) {
            buffer_printf(script, "\\%03o", *at);
        } else {
            buffer_append(script, at, 1);
        }
    }
    buffer_printf(script, "\"");
}

void tcl_put_request(struct buffer *request, const char *script)
{
    buffer_printf(request, "format \"%%d %%s\" [catch {%s} _result] $_result%c", script, TCL_END);
}

enum tcl_reply tcl_parse_reply(const char *reply, const char **result)
{
    size_t digits = strspn(reply, "-0123456789");
    if (digits == 0 || reply[digits] != ' ') {
        return TCL_FOREIGN;
    }
    *result = reply + digits + 1;
    return digits == 1 && reply[0] == '0' ? TCL_SUCCEEDED : TCL_FAILED;
}

bool tcl_parse_numbers(const char *list, uint64_t limit, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        list += strspn(list, SPACE);
        if (strncmp(list, "0x", 2) != 0) {
            return false;
        }
        size_t digits = strspn(list + 2, "0123456789abcdefABCDEF");
        numbers[i] = strtoull(list, NULL, 16);
        list += 2 + digits;
        if (digits == 0 || digits > 16 || numbers[i] > limit || strchr(SPACE, *list) == NULL) {
            return false;
        }
    }
    return list[strspn(list, SPACE)] == '\0';
}

static bool line_has(const char *line, size_t length, const char *part)
{
    for (size_t i = 0; i + strlen(part) <= length; i++) {
        if (strncmp(line + i, part, strlen(part)) == 0) {
            return true;
        }
    }
    return false;
}

void tcl_summarize_failure(const char *log, char *summary, size_t size)
{
    enum {
        MOST_LINES = 3
    };
    bool has_errors = strstr(log, "Error") != NULL;
    size_t used = 0;
    unsigned lines = 0;
    snprintf(summary, size, "it gave no reason");
    for (log += strspn(log, SPACE); *log != '\0' && used < size; log += strspn(log, SPACE)) {
        size_t length = strcspn(log, "\r\n");
        if (!has_errors) {
            snprintf(summary, size, "%.*s", (int)MIN(length, size), log);
        } else if (line_has(log, length, "Error") && lines++ < MOST_LINES) {
            used += (size_t)snprintf(summary + used, size - used, "%s%.*s", used ? "; " : "",
                                     (int)MIN(length, size), log);
        }
        log += length;
    }
}
