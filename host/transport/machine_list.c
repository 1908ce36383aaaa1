#include "transport/machine_list.h"

#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "os/child.h"
#include "os/clock.h"

#define ANSWER_SECONDS 20

static void keep_output(void *text, bool is_stderr, const char *data, size_t size)
{
    buffer_append(text, data, is_stderr ? 0 : size);
}

/* After a heading, each line is a name and a description. */
void machine_list_parse(machine_list *list, const char *text)
{
    const char *line = strchr(text, '\n');
    for (; line != NULL && line[1] != '\0'; line = strchr(line + 1, '\n')) {
        VECTOR_PUSH(*list, string_copy_length(line + 1, strcspn(line + 1, " \r\n")));
    }
}

void machine_list_add(machine_list *list, const char *program)
{
    struct buffer text = {0};
    struct error ignored;
    struct child_exit outcome;
    const char *arguments[] = {program, "-M", "help", NULL};
    struct child *child = child_start(
        &(struct child_options){.arguments = arguments, .output = keep_output, .context = &text},
        &ignored);
    if (child != NULL) {
        child_wait(child, clock_now() + ANSWER_SECONDS, &outcome);
    }
    child_destroy(child, 0);
    machine_list_parse(list, text.size > 0 ? (const char *)text.data : "");
    buffer_free(&text);
}

void machine_list_free(machine_list *list)
{
    VECTOR_FOR_EACH (char *, name, *list) {
        free(*name);
    }
    VECTOR_FREE(*list);
}
