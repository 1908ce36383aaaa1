/* gmonpull: gets a profile from firmware, and saves it. */
#include <math.h>

#include "analysis/build.h"
#include "base/memory.h"
#include "cli/gmonpull/command_line.h"
#include "cli/gmonpull/destination.h"
#include "cli/gmonpull/progress.h"
#include "cli/program.h"
#include "image/also.h"
#include "os/clock.h"

#define RATE_TOLERANCE 0.05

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

    /* An exact profile can be large, and has nothing else to remark on. */
    if ((facts->features & (CAPTURE_EXACT | CAPTURE_FAULTED)) == CAPTURE_EXACT &&
        facts->folded_calls == 0) {
        return;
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

/* A shell sees only the low byte, in which a failure must not look like success. */
static int exit_status(int firmware_status)
{
    return firmware_status != 0 && (firmware_status & 0xff) == 0 ? EXIT_FAILURE : firmware_status;
}

static int gather_and_save(struct pull *pull, struct destination *destination)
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
    if (!destination_save(destination, pull, &error)) {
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
    return exit_status(pull->firmware_status);
}

static struct image *open_images(const struct pull_options *options, struct error *error)
{
    struct image *image = image_open(options->elf_path, error);
    for (size_t i = 0; image != NULL && i < options->also.count; i++) {
        if (!image_also(image, options->also.items[i], error)) {
            image_close(image);
            image = NULL;
        }
    }
    return image;
}

static int run(const struct pull_options *options)
{
    struct error error;
    struct image *image = open_images(options, &error);
    if (image == NULL) {
        return program_fail(&error);
    }
    struct pull pull;
    struct destination destination = {0};
    bool ready = pull_init(&pull, options, image, &progress_observer, &error) &&
                 destination_open(&destination, options, &error);
    int status = ready ? gather_and_save(&pull, &destination) : program_fail(&error);
    destination_close(&destination);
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
