/* gmonreport: turns a firmware and its profiles into a report. */
#include <errno.h>
#include <string.h>

#include "cli/gmonreport/analyse.h"
#include "cli/gmonreport/option_table.h"
#include "cli/program.h"
#include "image/source.h"
#include "os/clock.h"
#include "os/replace.h"
#include "os/terminal.h"

#define SUM_PATH "gmon.sum"

struct job {
    struct command command;
    struct inputs inputs;
    struct profile *profile;
    const struct report_format *format;
    struct source_search sources;
    struct report_options options;
    struct buffer text;
};

static bool names_input(const char *path, const struct build_paths *paths)
{
    bool same = paths->elf != NULL && file_same(path, paths->elf);
    for (size_t i = 0; i < paths->profiles.count; i++) {
        same |= file_same(path, paths->profiles.items[i]);
    }
    return same;
}

static bool choose_output(struct job *job, struct error *error)
{
    struct command *command = &job->command;
    if (command->output != NULL && (names_input(command->output, &command->current) ||
                                    names_input(command->output, &command->earlier))) {
        return error_set(error, "%s: the report would replace its own input", command->output);
    }
    if (command->format != NULL) {
        job->format = report_format_named(command->format, error);
    } else {
        job->format = command->output != NULL ? report_format_for_path(command->output) : NULL;
        job->format = job->format != NULL ? job->format : &report_formats[0];
    }
    if (job->format == NULL) {
        return false;
    }
    job->sources =
        (struct source_search){(const char *const *)command->folders.items, command->folders.count,
                               command->prefix_maps.items, command->prefix_maps.count};
    job->options = (struct report_options){.sources = &job->sources, .gprof = &command->gprof};
    command->gprof.input = &job->inputs.facts;
    command->gprof.warn = program_say;

    struct terminal terminal = terminal_describe(stdout);
    if (command->output == NULL && terminal.interactive) {
        job->options.width = terminal.columns;
        job->options.colour = terminal.colour;
        return !(job->format->traits & REPORT_BINARY) ||
               error_set(error, "the %s format is binary; name a file with -o", job->format->name);
    }
    return true;
}

static bool make_report(struct job *job, struct error *error)
{
    struct command *command = &job->command;
    if (!inputs_read(&job->inputs, &command->current, command, error) ||
        (command->sum && !inputs_save_sum(&job->inputs, SUM_PATH, error))) {
        return false;
    }
    if (command->file_info) {
        inputs_describe(&job->inputs, &command->current, &job->text);
        return true;
    }
    if (command->sum && command->gprof.wanted == 0 && command->format == NULL &&
        command->output == NULL) {
        return true;
    }
    if ((job->format->traits & REPORT_NEEDS_LINES) && !image_load_lines(job->inputs.image, error)) {
        return false;
    }
    job->profile = analyse(&job->inputs, command, error);
    return job->profile != NULL &&
           job->format->write(&job->text, job->profile, &job->options, error);
}

static bool flush_output(struct error *error)
{
    return (!ferror(stdout) && fflush(stdout) == 0) ||
           error_set(error, "standard output: %s", strerror(errno));
}

static bool deliver(const struct job *job, struct error *error)
{
    const void *data = job->text.size > 0 ? (const void *)job->text.data : "";
    if (job->command.output != NULL) {
        return file_replace(job->command.output, data, job->text.size, error);
    }
    terminal_set_binary(stdout);
    fwrite(data, 1, job->text.size, stdout);
    return flush_output(error);
}

static int run(struct job *job, char *const *arguments)
{
    struct error error;
    if (!command_parse(&job->command, arguments, &error)) {
        return program_misuse(&error);
    }
    if (job->command.action != COMMAND_REPORT) {
        if (job->command.action == COMMAND_VERSION) {
            puts("gmonreport (bareprof) " BAREPROF_VERSION);
        } else {
            print_help(job->command.action == COMMAND_FULL_HELP);
        }
        return flush_output(&error) ? EXIT_SUCCESS : program_fail(&error);
    }
    if (!choose_output(job, &error)) {
        return program_misuse(&error);
    }
    return make_report(job, &error) && deliver(job, &error) ? EXIT_SUCCESS : program_fail(&error);
}

int main(int argc, char **argv)
{
    program_start("gmonreport");
    survive_failed_writes();
    struct job job = {0};
    int status = run(&job, argv + (argc > 0));
    buffer_free(&job.text);
    if (job.profile != NULL) {
        profile_free(job.profile);
    }
    inputs_free(&job.inputs);
    command_free(&job.command);
    return status;
}
