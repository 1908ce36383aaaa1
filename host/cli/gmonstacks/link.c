#include "cli/gmonstacks/link.h"

#include <libiberty.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/vector.h"
#include "cli/gmonstacks/fill.h"
#include "cli/program.h"
#include "image/unwind.h"
#include "os/child.h"
#include "os/clock.h"
#include "os/replace.h"

/* Room moves what lies after it, which may add a veneer or a page, and so a few bytes. */
#define SLACK_BYTES 16U
#define MAX_LINKS 5

struct linker {
    VECTOR(const char *) command;
    char *output;
    char *room_source; /* NULL if there is to be no table */
    const struct hook_choices *hooks;
    char *remark;
    struct buffer said[2]; /* by the last link, on standard output and standard error */
};

/* It may stand in a response file, which expandargv reads by the compiler's own rules. The caller
 * frees the result. */
static char *find_output(char *const *command)
{
    char **given = dupargv(command);
    char **words = given;
    int count = countargv(words);
    expandargv(&count, &words);
    const char *found = NULL;
    for (int i = 0; i < count; i++) {
        if (strncmp(words[i], "-o", 2) == 0 && strncmp(words[i], "-opt", 4) != 0) {
            found = words[i][2] != '\0' ? words[i] + 2 : words[i + 1];
        }
    }
    char *output = found != NULL ? string_copy(found) : NULL;
    if (words != given) {
        freeargv(words);
    }
    freeargv(given);
    return output;
}

static void collect(void *context, bool is_stderr, const char *data, size_t size)
{
    buffer_append(&((struct linker *)context)->said[is_stderr], data, size);
}

/* The compiler assembles this as it links. It overrides the runtime's weak, empty table. */
static bool write_room(const struct linker *linker, size_t size, struct error *error)
{
    char *text = string_format(".section .rodata." UNWIND_TABLE_SYMBOL ", \"a\"\n"
                               ".global " UNWIND_TABLE_SYMBOL "\n"
                               ".type " UNWIND_TABLE_SYMBOL ", %%object\n"
                               ".size " UNWIND_TABLE_SYMBOL ", %zu\n"
                               ".balign 4\n" UNWIND_TABLE_SYMBOL ": .space %zu\n",
                               size, size);
    bool ok = file_replace(linker->room_source, text, strlen(text), error);
    free(text);
    return ok;
}

static bool run_link(struct linker *linker, size_t room, struct error *error)
{
    linker->said[0].size = linker->said[1].size = 0;
    struct child_options options = {
        .arguments = linker->command.items, .output = collect, .context = linker};
    bool ready = linker->room_source == NULL || write_room(linker, room, error);
    struct child *child = ready ? child_start(&options, error) : NULL;
    if (child == NULL) {
        return false;
    }
    struct child_exit outcome;
    bool ended = false;
    while (!ended && !interrupt_requested()) {
        ended = child_wait(child, clock_now() + 1, &outcome);
    }
    child_destroy(child, 1);
    if (!ended || outcome.status != 0 || outcome.signal != 0) {
        return room == 0
                   ? error_set(error, "%s: the link failed", linker->output)
                   : error_set(error, "%s: the link failed, with %zu bytes for the unwind table",
                               linker->output, room);
    }
    free(linker->remark);
    return hooks_remove(linker->output, linker->hooks, &linker->remark, error);
}

static bool link_until_it_fits(struct linker *linker, struct error *error)
{
    size_t room = SLACK_BYTES;
    for (int round = 0; round < MAX_LINKS; round++) {
        struct table_sizes sizes;
        if (!run_link(linker, room, error) || !fill_table(linker->output, &sizes, error)) {
            return false;
        }
        if (sizes.needed <= sizes.room) {
            return true;
        }
        room = (sizes.needed + (SLACK_BYTES << 2 * round)) / 4 * 4;
    }
    return error_set(error, "%s: the unwind table grows with every link", linker->output);
}

int link_and_finish(char *const *command, const struct hook_choices *hooks, bool with_table)
{
    struct error error;
    struct linker linker = {.output = find_output(command), .hooks = hooks};
    if (linker.output == NULL) {
        error_set(&error, "--link needs a link command that names its output with -o");
        return program_misuse(&error);
    }
    for (; *command != NULL; command++) {
        VECTOR_PUSH(linker.command, *command);
    }
    if (with_table) {
        linker.room_source = string_format("%s.unwind.s", linker.output);
        VECTOR_PUSH(linker.command, linker.room_source);
    }
    VECTOR_PUSH(linker.command, NULL);

    interrupt_catch();
    bool ok = with_table ? link_until_it_fits(&linker, &error) : run_link(&linker, 0, &error);
    for (int i = 0; i < 2; i++) {
        if (linker.said[i].size != 0) {
            fwrite(linker.said[i].data, 1, linker.said[i].size, i ? stderr : stdout);
        }
        buffer_free(&linker.said[i]);
    }
    if (!ok) {
        remove(linker.output); /* or make would take an unfinished file for up to date */
    } else if (linker.remark != NULL) {
        program_say("%s", linker.remark);
    }
    if (with_table) {
        remove(linker.room_source);
    }
    free(linker.output);
    free(linker.remark);
    free(linker.room_source);
    VECTOR_FREE(linker.command);
    return ok ? EXIT_SUCCESS : program_fail(&error);
}
