/* gmonreport: turns a firmware and its profiles into a report. */
#include <stdlib.h>

#include "analysis/build.h"
#include "cli/files.h"
#include "cli/gmonreport/analyse.h"
#include "cli/gmonreport/companions.h"
#include "cli/gmonreport/option_table.h"
#include "cli/gmonreport/output.h"
#include "cli/program.h"
#include "image/source.h"
#include "os/clock.h"
#include "os/terminal.h"
#include "report/diff/diff_report.h"
#include "report/stack_use.h"
#include "report/timeline/timeline.h"

#define SUM_PATH "gmon.sum"
#define EXIT_SLOWER 3
#define EXIT_CANNOT_TELL 4

struct build {
    struct inputs inputs;
    struct profile *profile;
};

struct job {
    struct command command;
    struct build current;
    struct build earlier;
    const struct report_format *format; /* NULL with --diff */
    struct diff_request diff;
    struct source_search sources;
    struct report_options options;
    struct output output;
    struct buffer text;      /* what has not yet gone to the output */
    struct buffer complaint; /* of --fail-above, --budget or --stack-limit */
    bool cannot_tell;
};

static bool names_input(const char *path, const struct build_paths *paths)
{
    bool same = paths->elf != NULL && file_same(path, paths->elf);
    for (size_t i = 0; i < paths->profiles.count; i++) {
        char *capture = profile_files_capture_path(paths->profiles.items[i]);
        same |= file_same(path, paths->profiles.items[i]) || file_same(path, capture);
        free(capture);
    }
    return same;
}

static bool replaces_input(const struct command *command)
{
    bool same = names_input(command->output, &command->current) ||
                names_input(command->output, &command->earlier);
    VECTOR_FOR_EACH (const char *const, elf, command->also) {
        same |= file_same(command->output, *elf);
    }
    return same;
}

static bool choose_format(struct job *job, struct error *error)
{
    const struct command *command = &job->command;
    if (command->earlier.elf != NULL) {
        job->diff =
            (struct diff_request){diff_format_choose(command->format, command->output, error),
                                  command->per, command->gates.items, command->gates.count};
        return job->diff.format != NULL;
    }
    if (command->format != NULL) {
        job->format = report_format_named(command->format, error);
        return job->format != NULL;
    }
    job->format = command->output != NULL ? report_format_for_path(command->output) : NULL;
    if (job->format == NULL && command->budgets.count + command->regions.count > 0) {
        job->format = report_format_named("timeline", error);
    }
    if (job->format == NULL && command->stack_limits.count > 0) {
        job->format = report_format_named("stack-use", error);
    }
    job->format = job->format != NULL ? job->format : &report_formats[0];
    return true;
}

static bool choose_output(struct job *job, struct error *error)
{
    struct command *command = &job->command;
    if (command->output != NULL && replaces_input(command)) {
        return error_set(error, "%s: the report would replace its own input", command->output);
    }
    if (!choose_format(job, error)) {
        return false;
    }
    job->sources =
        (struct source_search){(const char *const *)command->folders.items, command->folders.count,
                               command->prefix_maps.items, command->prefix_maps.count};
    job->options = (struct report_options){.sources = &job->sources, .gprof = &command->gprof};
    job->options.budgets = command->budgets.items;
    job->options.budget_count = command->budgets.count;
    job->options.placement = command->placement;
    job->options.placement.warn = program_say;
    job->options.stack_limits = command->stack_limits.items;
    job->options.stack_limit_count = command->stack_limits.count;
    command->gprof.input = &job->current.inputs.facts;
    command->gprof.warn = program_say;
    job->options.drain = output_drain;
    job->options.destination = &job->output;
    job->output.path = command->output;

    struct terminal terminal = terminal_describe(stdout);
    if (command->output == NULL && terminal.interactive) {
        job->options.width = terminal.columns;
        job->options.colour = terminal.colour;
        return job->format == NULL || !(job->format->traits & REPORT_BINARY) ||
               error_set(error, "the %s format is binary; name a file with -o", job->format->name);
    }
    return true;
}

static bool check_budgets(struct job *job, struct error *error)
{
    if (job->options.budget_count == 0) {
        return true;
    }
    const struct profile *profile = job->current.profile;
    job->cannot_tell = true;
    if (!timeline_require(profile, error)) {
        return false;
    }
    enum budget_verdict verdict = timeline_check_budgets(profile, &job->options, &job->complaint);
    job->cannot_tell = verdict != BUDGET_KEPT && verdict != BUDGET_OVER;
    return true;
}

/* A limit or a budget that is broken counts for more than another that cannot be checked. */
static bool check_stack_limits(struct job *job, struct error *error)
{
    bool over_budget = job->complaint.size > 0 && !job->cannot_tell;
    enum stack_verdict verdict;
    if (!stack_use_check_limits(job->current.profile, &job->options, &verdict, &job->complaint,
                                error)) {
        job->cannot_tell = true;
        return false;
    }
    if (verdict != STACK_WITHIN_LIMIT) {
        job->cannot_tell = verdict == STACK_CANNOT_TELL && !over_budget;
    }
    return true;
}

static bool make_report(struct job *job, struct error *error)
{
    struct command *command = &job->command;
    command->analysis.rows_only =
        job->format->write == prof_write ||
        (job->format->write == gprof_write && !(command->gprof.wanted & GPROF_ANNOTATED));
    command->analysis.regions = command->regions.items;
    command->analysis.region_count = command->regions.count;
    command->analysis.budgets = command->budgets.items;
    command->analysis.budget_count = command->budgets.count;
    command->analysis.timelines =
        (job->format->traits & REPORT_NEEDS_TIMELINES) || command->budgets.count > 0;
    command->analysis.stack_use =
        job->format->write == stack_use_write || command->stack_limits.count > 0;
    if (!inputs_read(&job->current.inputs, &command->current, command, error) ||
        (command->sum && !inputs_save_sum(&job->current.inputs, SUM_PATH, error))) {
        return false;
    }
    if (command->file_info) {
        inputs_describe(&job->current.inputs, &command->current, &job->text);
        return true;
    }
    if (command->sum && command->gprof.wanted == 0 && command->format == NULL &&
        command->output == NULL && command->budgets.count + command->stack_limits.count == 0) {
        return true;
    }
    if ((job->format->traits & REPORT_NEEDS_LINES) &&
        !image_load_lines(job->current.inputs.image, error)) {
        return false;
    }
    job->current.profile = analyse(&job->current.inputs, command, error);
    return job->current.profile != NULL && check_budgets(job, error) &&
           check_stack_limits(job, error) &&
           job->format->write(&job->text, job->current.profile, &job->options, error);
}

static bool load_build(struct build *build, const struct build_paths *paths,
                       struct command *command, struct error *error)
{
    if (inputs_read(&build->inputs, paths, command, error)) {
        build->profile = analyse(&build->inputs, command, error);
    }
    return build->profile != NULL;
}

static void free_build(struct build *build)
{
    if (build->profile != NULL) {
        profile_free(build->profile);
    }
    inputs_free(&build->inputs);
}

static bool make_diff(struct job *job, struct error *error)
{
    struct command *command = &job->command;
    enum gate_verdict verdict = GATE_PASSED;
    bool ok = load_build(&job->current, &command->current, command, error) &&
              load_build(&job->earlier, &command->earlier, command, error) &&
              diff_report_write(&job->text, job->earlier.profile, job->current.profile, &job->diff,
                                &job->options, &verdict, &job->complaint, error);
    job->cannot_tell = verdict == GATE_CANNOT_TELL;
    return ok;
}

static int fail(const struct job *job, const struct error *error)
{
    int status = job->output.reader_left ? EXIT_FAILURE : program_fail(error);
    return job->cannot_tell ? EXIT_CANNOT_TELL : status;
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
        return output_finish(&job->output, &job->text, &error) ? EXIT_SUCCESS : fail(job, &error);
    }
    if (!choose_output(job, &error)) {
        return program_misuse(&error);
    }
    companions_drop(&job->command.current);
    companions_drop(&job->command.earlier);
    if (!(job->format != NULL ? make_report : make_diff)(job, &error) ||
        !output_finish(&job->output, &job->text, &error)) {
        return fail(job, &error);
    }
    if (job->complaint.size > 0) {
        program_say("%s", (char *)job->complaint.data);
        return job->cannot_tell ? EXIT_CANNOT_TELL : EXIT_SLOWER;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    program_start("gmonreport");
    survive_failed_writes();
    struct job job = {0};
    int status = run(&job, argv + (argc > 0));
    output_discard(&job.output);
    buffer_free(&job.text);
    buffer_free(&job.complaint);
    free_build(&job.current);
    free_build(&job.earlier);
    command_free(&job.command);
    return status;
}
