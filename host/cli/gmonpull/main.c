/* gmonpull: gets a profile from firmware, and saves it. */
#include <math.h>

#include "analysis/build.h"
#include "base/memory.h"
#include "cli/files.h"
#include "cli/gmonpull/command_line.h"
#include "cli/gmonpull/progress.h"
#include "cli/program.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/replace.h"
#include "os/terminal.h"

#define RATE_TOLERANCE 0.05

/* Before the run, which may be long. */
static bool check_output(const struct pull_options *options, struct error *error)
{
    if (file_same(options->output, options->elf_path)) {
        return error_set(error, "%s: that is the firmware; give -o another name", options->output);
    }
    if (options->source->run == pull_from_file && file_same(options->output, options->argument)) {
        return error_set(error, "%s: that is the input; give -o another name", options->output);
    }
    char *capture = profile_files_capture_path(options->output);
    bool ok = file_check_replace(options->output, error) &&
              (!file_exists(capture) || file_check_replace(capture, error));
    free(capture);
    return ok;
}

static void describe(const struct pull *pull)
{
    struct buffer text = {0};
    progress_describe(&text, &pull->capture);
    program_say("wrote %s: %s", pull->options->output, (const char *)text.data);
    buffer_free(&text);

    const struct capture_facts *facts = &pull->capture.facts;
    double asked = pull->options->rate_hz;
    double rate = facts->period != 0 ? (double)facts->timer_hz / (double)facts->period : asked;
    if (asked != 0 && fabs(rate - asked) > RATE_TOLERANCE * asked) {
        program_say("the rate was %.0f Hz, not the %.0f Hz that --rate asked for", rate, asked);
    }

    struct error ignored;
    struct profile *profile = profile_build(pull->image, &pull->capture, NULL, &ignored);
    if (profile != NULL) {
        VECTOR_FOR_EACH (const struct profile_diagnosis, diagnosis, profile->diagnoses) {
            program_say("%s", diagnosis->text);
        }
        profile_free(profile);
    }
}

static int gather_and_save(struct pull *pull)
{
    struct capture *capture = &pull->capture;
    struct error error;
    bool ok = pull_run(pull, &error);
    progress_clear();
    if (!ok) {
        program_fail(&error);
    }
    if (!pull->gathered) {
        return EXIT_FAILURE;
    }
    if (!profile_files_save(pull->options->output, capture, pull->image, &error)) {
        return program_fail(&error);
    }
    describe(pull);

    bool faulted = (capture->facts.features & CAPTURE_FAULTED) != 0;
    if (!ok || faulted) {
        return EXIT_FAILURE;
    }
    if (pull->firmware_status != 0) {
        program_say("the firmware exited with status %d", pull->firmware_status);
    }
    return pull->firmware_status;
}

static int run(const struct pull_options *options)
{
    struct error error;
    struct image *image = image_open(options->elf_path, &error);
    if (image == NULL) {
        return program_fail(&error);
    }
    struct pull pull;
    terminal_set_binary(stdout);
    bool ready = pull_init(&pull, options, image, &progress_observer, &error) &&
                 check_output(options, &error);
    int status = ready ? gather_and_save(&pull) : program_fail(&error);
    pull_free(&pull);
    image_close(image);
    return status;
}

int main(int argc, char **argv)
{
    program_start("gmonpull");
    survive_failed_writes();

    struct pull_options options;
    struct error error;
    enum command_line_result result = command_line_parse(argv + (argc > 0), &options, &error);
    int status = result == COMMAND_LINE_PULL  ? run(&options)
                 : result == COMMAND_LINE_BAD ? program_misuse(&error)
                                              : EXIT_SUCCESS;
    command_line_free(&options);
    return status;
}
