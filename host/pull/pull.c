#include "pull/pull.h"

#include <inttypes.h>
#include <stdarg.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "image/firmware_check.h"
#include "image/runtime.h"
#include "os/clock.h"
#include "pull/vector.h"

bool pull_init(struct pull *pull, const struct pull_options *options, const struct image *image,
               const struct pull_observer *observer, struct error *error)
{
    *pull = (struct pull){.options = options, .observer = observer, .image = image};
    capture_init(&pull->capture);
    struct image_symbol control = {0};
    pull->has_runtime = runtime_variable(image, "bareprof_control", 0, &control);
    pull->cores = runtime_cores(image);
    pull->control_address = control.address;
    return image_require_functions(image, error) &&
           ((options->source->abilities & PULL_NEEDS_NO_RUNTIME) ||
            pull_require_runtime(pull, error));
}

void pull_free(struct pull *pull)
{
    capture_free(&pull->capture);
}

static bool is_empty(const struct capture *capture)
{
    return capture->samples.count + capture->arcs.count + capture->timings.count == 0;
}

/* A core that is missing must not pass for one that has nothing to do. */
static void say_missing_cores(const struct pull *pull)
{
    const struct capture *capture = &pull->capture;
    struct image_symbol symbol;
    bool seen[CAPTURE_MOST_CORES] = {false};
    VECTOR_FOR_EACH (const struct capture_context, context, capture->contexts) {
        seen[context->core] = true;
    }
    for (uint32_t core = 0; pull->cores > 1 && core < pull->cores; core++) {
        if (!seen[core]) {
            pull_say(pull,
                     "core %" PRIu32
                     " gave no samples: each core must call bareprof_start() for itself, "
                     "and bareprof_flush() too if that is how the profile is sent",
                     core);
        }
    }
    bool runs_more = pull->cores == 1 && !(capture->facts.features & CAPTURE_EXACT) &&
                     (image_find_symbol(pull->image, "pxCurrentTCBs", &symbol) ||
                      image_find_symbol(pull->image, "multicore_launch_core1", &symbol));
    if (runs_more || (capture->facts.features & CAPTURE_CORE_LEFT_OUT)) {
        pull_say(pull,
                 "the firmware runs on more cores than the %" PRIu32
                 " that the runtime was built for, "
                 "so the profile is not of all of them; build with a higher CORES",
                 pull->cores);
    }
}

bool pull_run(struct pull *pull, struct error *error)
{
    struct capture *capture = &pull->capture;
    if (pull->options->source->run != pull_from_file) {
        interrupt_catch();
    }
    bool ok = pull->options->source->run(pull, error);
    pull_check_vector(pull, NULL);
    pull->gathered = ok || (pull->gathered && !is_empty(capture));
    if (pull->gathered) {
        say_missing_cores(pull);
    }
    capture->facts.firmware_id = image_firmware_id(pull->image);
    return ok;
}

bool pull_save_earlier(const struct pull *pull, struct capture *earlier, struct error *error)
{
    struct error cause;
    earlier->facts.firmware_id = image_firmware_id(pull->image);
    earlier->facts.features |= CAPTURE_STOPPED;
    return is_empty(earlier) || pull->observer->save_earlier(pull, earlier, &cause) ||
           error_raise(error, ERROR_NOT_SAVED, "%s. The target's profile was left as it is",
                       cause.message);
}

PRINTF_LIST(2)
static void tell(void (*listener)(const char *text), const char *format, va_list arguments)
{
    char text[2 * sizeof(struct error)];
    vsnprintf(text, sizeof text, format, arguments);
    listener(text);
}

void pull_say(const struct pull *pull, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(pull->observer->say, format, arguments);
    va_end(arguments);
}

void pull_status(const struct pull *pull, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(pull->observer->status, format, arguments);
    va_end(arguments);
}

bool pull_progress_due(const struct pull *pull)
{
    return pull->observer->progress_due(pull);
}

void pull_progress(const struct pull *pull, const struct capture *so_far)
{
    pull->observer->progress(pull, so_far);
}

bool pull_require_runtime(const struct pull *pull, struct error *error)
{
    return pull->has_runtime ||
           error_set(error,
                     "%s: built without the bareprof runtime, or nothing calls bareprof_start(); "
                     "add bareprof_enable(<target>) to its CMakeLists.txt",
                     pull->options->elf_path);
}

bool pull_require_live_runtime(const struct pull *pull, struct error *error)
{
    struct image_symbol ring;
    return runtime_variable(pull->image, "bareprof_ring", 0, &ring) ||
           error_set(error,
                     "%s: built with the runtime of bareprof 0.1, which cannot be pulled live; "
                     "rebuild it with this version. Its dumps and images of RAM still open with "
                     "--file",
                     pull->options->elf_path);
}

uint64_t pull_control_address(const struct pull *pull, uint32_t core)
{
    return pull->control_address + core * sizeof(struct bareprof_control);
}

bool pull_core_has_started(const struct pull *pull, const struct target_memory *memory,
                           uint32_t core)
{
    uint8_t magic[sizeof(uint32_t)] = {0};
    struct cursor cursor = cursor_over(magic, sizeof magic);
    struct error ignored;
    return memory->read(memory->context, pull_control_address(pull, core), magic, sizeof magic,
                        &ignored) &&
           cursor_u32(&cursor) == BAREPROF_MAGIC;
}

static bool is_of_image(const void *image, const struct bareprof_control *control,
                        struct error *error)
{
    return firmware_check_control(image, control, error);
}

struct recording_check pull_check(const struct pull *pull)
{
    return (struct recording_check){is_of_image, pull->image};
}

bool pull_gather(struct pull *pull, const struct recording *recording, struct error *error)
{
    struct capture fresh;
    capture_init(&fresh);
    if (!recording_result(recording, &fresh, error)) {
        capture_free(&fresh);
        return false;
    }
    capture_free(&pull->capture);
    pull->capture = fresh;
    pull->gathered = true;
    return true;
}

void pull_say_recording(const struct pull *pull, const struct recording *recording)
{
    unsigned windows = 0;
    for (uint32_t core = 0; core < pull->cores; core++) {
        windows = MAX(windows, recording_windows(recording, core));
    }
    if (windows > 1) {
        pull_say(pull, "the profile is the sum of %u windows or boots", windows);
    }
    if (recording->refused > 0) {
        pull_say(pull, "%u of the dumps are left out: %s", recording->refused,
                 recording->refusal.message);
    }
}
