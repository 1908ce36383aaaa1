#include "transport/qemu.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/vector.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/installed.h"

#define START_SECONDS 60
#define EXIT_SECONDS 60 /* for a plugin to write its results */
#define WAKE_UP_MICROSECONDS 100U
#define PLUGIN "../lib/bareprof/qemu-plugin.so"
#define LAST_WORDS "qemu: fatal: "
#define LAST_WORDS_LIMIT 4096

struct command {
    VECTOR(char *) words;
};

/* Takes over `value`. */
static void add_option(struct command *command, const char *name, char *value)
{
    VECTOR_PUSH(command->words, string_copy(name));
    VECTOR_PUSH(command->words, value);
}

static bool user_gave(const struct qemu_options *options, const char *name)
{
    for (size_t i = 0; i < options->extra_count; i++) {
        const char *word = options->extra_arguments[i];
        if (word[0] == '-' && strcmp(word + strspn(word, "-"), name) == 0) {
            return true;
        }
    }
    return false;
}

/* When the CPU sleeps, QEMU's main thread can move the clock on before the last instructions have
 * been counted, so now and then a run differs. The plugin prevents that. Without it, record mode
 * makes the two threads take turns, but bars some of the user's devices and holds back their input.
 */
static bool takes_turns(const struct qemu_options *options)
{
    return options->without_plugin && options->extra_count == 0;
}

/* QEMU reads a single comma as the end of a value. */
static void append_value(struct buffer *word, const char *name, const char *value)
{
    buffer_printf(word, "%s%s=", word->size > 0 ? "," : "", name);
    for (; *value != '\0'; value++) {
        buffer_append(word, ",,", *value == ',');
        buffer_append(word, value, 1);
    }
}

static void add_plugin(struct command *command, const struct qemu *qemu)
{
    struct buffer word = {0};
    char *path = installed_path(PLUGIN);
    append_value(&word, "file", path);
    if (qemu->options.before_counting != NULL) {
        append_value(&word, "folder", qemu->folder.path);
    }
    add_option(command, "-plugin", (char *)word.data);
    free(path);
}

/* The user's arguments come last, where they override ours. */
static struct command build_command(const struct qemu *qemu, const char *elf, const char *uart,
                                    uint16_t qmp_port)
{
    const struct qemu_options *options = &qemu->options;
    const struct board *board = options->board;
    struct command command = {0};
    VECTOR_PUSH(command.words, string_copy(board->qemu));
    add_option(&command, "-M", string_copy(board->machine));
    for (const char *const *word = board->arguments; *word != NULL; word++) {
        VECTOR_PUSH(command.words, string_copy(*word));
    }
    add_option(&command, "-display", string_copy("none"));
    add_option(&command, "-icount",
               string_format("shift=%u,align=off,sleep=off%s", board->icount_shift,
                             takes_turns(options) ? ",rr=record,rrfile=" NULL_DEVICE : ""));
    /* Without an argv[0], the firmware would be given the temporary path, new at every run. */
    add_option(&command, "-semihosting-config",
               string_format("enable=on,target=native,arg=firmware%s",
                             options->before_7_2 ? "" : ",userspace=on"));
    add_option(&command, "-action", string_copy("reboot=shutdown,shutdown=pause"));
    add_option(&command, "-qmp", string_format("tcp:127.0.0.1:%u,nodelay=on", qmp_port));
    if (!user_gave(options, "serial")) {
        add_option(&command, "-serial", string_format("file:%s", uart));
    }
    if (!options->without_plugin) {
        add_plugin(&command, qemu);
    }
    add_option(&command, "-kernel", string_copy(elf));
    for (size_t i = 0; i < options->also_count; i++) {
        struct buffer word = {0};
        buffer_printf(&word, "loader");
        append_value(&word, "file", options->also[i]);
        add_option(&command, "-device", (char *)word.data);
    }
    VECTOR_PUSH(command.words, string_copy("-S"));
    for (size_t i = 0; i < options->extra_count; i++) {
        VECTOR_PUSH(command.words, string_copy(options->extra_arguments[i]));
    }
    VECTOR_PUSH(command.words, NULL);
    return command;
}

static size_t offset_of_last_words(const char *data, size_t size)
{
    for (size_t i = 0; i + strlen(LAST_WORDS) <= size; i++) {
        if (memcmp(data + i, LAST_WORDS, strlen(LAST_WORDS)) == 0) {
            return i;
        }
    }
    return size;
}

static void on_output(void *context, bool is_stderr, const char *data, size_t size)
{
    struct qemu *qemu = context;
    size_t shown = size;
    if (is_stderr) {
        shown = !qemu->started || qemu->last_words.size > 0 ? 0 : offset_of_last_words(data, size);
    }
    qemu->options.output(is_stderr ? stderr : stdout, data, shown);
    buffer_append(&qemu->last_words, data + shown,
                  MIN(size - shown, LAST_WORDS_LIMIT - qemu->last_words.size));
}

/* The runtime measures the path, which takes target time. So that TMPDIR has no bearing on the
 * profile, the pipe gets a name that makes every path as long as it can be. */
static bool open_record_pipe(struct qemu *qemu, char **path, struct error *error)
{
    char name[sizeof qemu->options.launch->path] = "";
    size_t taken = strlen(qemu->folder.path) + sizeof "/";
    if (taken >= sizeof name) {
        return error_set(error, "%s: the path is too long for the runtime; set TMPDIR",
                         qemu->folder.path);
    }
    memset(name, 'r', sizeof name - taken);
    qemu->records = stream_open_fifo(qemu->folder.path, name, path, error);
    return qemu->records != NULL;
}

/* Returns the path of the ELF to run, or NULL. */
static char *prepare_elf(struct qemu *qemu, struct error *error)
{
    const struct qemu_options *options = &qemu->options;
    if (options->launch == NULL) {
        return string_copy(options->elf_path);
    }
    char *pipe = NULL;
    char *copy = string_format("%s/firmware.elf", qemu->folder.path);
    struct buffer patch = {0};
    bool ok = open_record_pipe(qemu, &pipe, error);
    if (ok) {
        buffer_put_number(&patch, options->launch->flags, 4);
        buffer_put_number(&patch, options->launch->rate_hz, 4);
        buffer_put_number(&patch, options->launch->duration_ms, 4);
        buffer_append(&patch, pipe, strlen(pipe) + 1);
        ok = file_copy_patched(options->elf_path, copy, options->launch_offset, patch.data,
                               patch.size, error);
    }
    buffer_free(&patch);
    free(pipe);
    if (!ok) {
        free(copy);
        return NULL;
    }
    return copy;
}

static bool launch(struct qemu *qemu, const char *elf, struct error *error)
{
    char *uart;
    uint16_t port;
    qemu->uart = stream_open_fifo(qemu->folder.path, "uart", &uart, error);
    qemu->qmp.stream = qemu->uart != NULL ? stream_listen(&port, error) : NULL;
    if (qemu->qmp.stream != NULL) {
        struct command command = build_command(qemu, elf, uart, port);
        struct child_options child = {.arguments = (const char *const *)command.words.items,
                                      .share_stdin = true,
                                      .output = on_output,
                                      .context = qemu};
        qemu->child = child_start(&child, error);
        VECTOR_FOR_EACH (char *, word, command.words) {
            free(*word);
        }
        VECTOR_FREE(command.words);
    }
    free(uart);
    return qemu->child != NULL;
}

static void pass_on_first_words(struct qemu *qemu)
{
    if (!qemu->started) {
        qemu->options.output(stderr, (const char *)qemu->last_words.data, qemu->last_words.size);
        buffer_free(&qemu->last_words);
        qemu->started = true;
    }
}

/* The machine starts paused, so that no event is sent before we are there to hear it, and so that
 * QEMU's own failure cannot be taken for the firmware's exit. */
static bool set_running(struct qemu *qemu, struct error *error)
{
    double deadline = clock_now() + START_SECONDS;
    while (!qemu->qmp.greeted && !qemu->ended && clock_now() < deadline && !interrupt_requested()) {
        clock_wait_for_event(MIN(deadline, clock_now() + 0.1));
        qmp_poll(&qemu->qmp);
        qemu->ended = child_wait(qemu->child, 0, &qemu->outcome);
    }
    const char *program = qemu->options.board->qemu;
    if (!qemu->qmp.greeted && !qemu->ended) {
        return error_set(error, "%s did not get as far as running the firmware", program);
    }
    if (qemu->ended || !qmp_run(&qemu->qmp, "qmp_capabilities", error)) {
        qemu->ended = child_wait(qemu->child, clock_now() + EXIT_SECONDS, &qemu->outcome);
        return error_set(error, "%s ended before it ran the firmware; see its message above",
                         program);
    }
    pass_on_first_words(qemu);
    /* Without the plugin, a QEMU before 10 wakes a sleeping CPU only at the timer after the right
     * one. And in record mode it answers only between timers. */
    const struct qemu_options *options = &qemu->options;
    if (options->without_plugin && !qmp_add_idle_timer(&qemu->qmp, WAKE_UP_MICROSECONDS, error)) {
        return false;
    }
    if (options->before_counting != NULL &&
        !options->before_counting(qemu, options->context, error)) {
        return false;
    }
    if (options->inspect != NULL) {
        options->inspect(qemu, options->inspector);
    }
    /* With -S the user means to start it from a debugger. A brief firmware may exit before QEMU has
     * replied. */
    return user_gave(&qemu->options, "S") || qmp_run(&qemu->qmp, "cont", error) || qemu->qmp.closed;
}

static bool said(const struct qemu *qemu, const char *words)
{
    return qemu->last_words.size > 0 && strstr((const char *)qemu->last_words.data, words) != NULL;
}

bool qemu_start(struct qemu *qemu, const struct qemu_options *options, struct error *error)
{
    *qemu = (struct qemu){.options = *options};
    char *elf = temporary_folder_create(&qemu->folder, error) ? prepare_elf(qemu, error) : NULL;
    bool ok = elf != NULL && launch(qemu, elf, error) && set_running(qemu, error);
    free(elf);

    /* To ask QEMU first what it has would slow every run. */
    struct qemu_options modest = *options;
    modest.before_7_2 |= !ok && said(qemu, "Invalid parameter 'userspace'");
    modest.without_plugin |= !ok && options->before_counting == NULL && said(qemu, "plugin");
    if (modest.before_7_2 != options->before_7_2 ||
        modest.without_plugin != options->without_plugin) {
        qemu_destroy(qemu);
        return qemu_start(qemu, &modest, error);
    }
    if (!ok && said(qemu, "unsupported machine type")) {
        return error_raise(error, ERROR_UNKNOWN_MACHINE, "%s has no machine '%.200s'",
                           options->board->qemu, options->board->machine);
    }
    if (!ok &&
        (said(qemu, "plugin interface not enabled") || said(qemu, "-plugin: invalid option"))) {
        return error_set(error,
                         "%s was built without plugins, which counting needs; install your "
                         "distribution's QEMU, or configure it with --enable-plugins",
                         options->board->qemu);
    }
    pass_on_first_words(qemu);
    return ok;
}

void qemu_quit(struct qemu *qemu)
{
    /* By a signal, QEMU would print a line about it. */
    struct error ignored;
    if (qemu->qmp.greeted && qemu->qmp.owed == 0 && !qemu->ended) {
        qmp_run(&qemu->qmp, "quit", &ignored);
        qemu->ended = child_wait(qemu->child, clock_now() + EXIT_SECONDS, &qemu->outcome);
    }
}

void qemu_destroy(struct qemu *qemu)
{
    qemu_quit(qemu);
    child_destroy(qemu->child, 0);
    qmp_close(&qemu->qmp);
    stream_close(qemu->records);
    stream_close(qemu->uart);
    temporary_folder_remove(&qemu->folder);
    buffer_free(&qemu->last_words);
}

/* Once QEMU has stopped, this leaves nothing in the pipe. */
static void take_all(struct stream *stream, struct buffer *bytes)
{
    struct error ignored;
    for (int round = 0; stream != NULL && round < 4; round++) {
        if (stream_read(stream, bytes, 0, &ignored) != STREAM_DATA) {
            return;
        }
    }
}

void qemu_run(struct qemu *qemu, double deadline, struct buffer *records)
{
    /* Each record, and each byte from the UART, is a write of its own. */
    while (!(qemu->ended = child_wait(qemu->child, 0, &qemu->outcome)) && clock_now() < deadline) {
        clock_let_input_gather();
        clock_wait_for_event(deadline);
    }
    qmp_poll(&qemu->qmp);
    take_all(qemu->records, records);

    struct buffer text = {0};
    take_all(qemu->uart, &text);
    qemu->options.output(stdout, (const char *)text.data, text.size);
    buffer_free(&text);
}

static bool read_memory(void *context, uint64_t address, void *data, size_t size,
                        struct error *error)
{
    struct qemu *qemu = context;
    char *path = string_format("%s/memory", qemu->folder.path);
    struct file_view file = {0};
    bool ok = qmp_save_memory(&qemu->qmp, address, size, path, error) &&
              file_view_open(&file, path, size, error) &&
              (file.size == size || error_set(error, "%s: cut short; is the disk full?", path));
    if (ok) {
        memcpy(data, file.data, size);
    }
    file_view_close(&file);
    free(path);
    return ok;
}

struct target_memory qemu_memory(struct qemu *qemu)
{
    return (struct target_memory){.context = qemu, .read = read_memory};
}

bool qemu_locked_up(const struct qemu *qemu, uint64_t *pc)
{
    const char *text = (const char *)qemu->last_words.data;
    const char *place = text != NULL && strstr(text, "Lockup") ? strstr(text, "R15=") : NULL;
    return place != NULL && sscanf(place, "R15=%" SCNx64, pc) == 1;
}
