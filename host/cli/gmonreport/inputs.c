#include "cli/gmonreport/inputs.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "capture/capture_file.h"
#include "capture/gmon_write.h"
#include "cli/files.h"
#include "cli/gmonreport/foreign.h"
#include "cli/program.h"
#include "image/also.h"
#include "image/firmware_check.h"
#include "image/source.h"
#include "os/replace.h"
#include "report/gprof/nm_list.h"
#include "report/text.h"

#define WITHOUT_CAPTURE "using %s alone, which holds no stacks, tasks, timings or losses"

static bool use_symbol_list(struct image *image, const char *path, struct error *error)
{
    struct nm_list list = {0};
    bool ok = nm_list_read(path, &list, error);
    if (ok) {
        VECTOR(struct image_function) functions = {0};
        VECTOR_FOR_EACH (const struct nm_function, function, list.functions) {
            VECTOR_PUSH(functions, (struct image_function){
                                       .address = function->address,
                                       .name = function->name,
                                       .flags = function->local ? IMAGE_FUNCTION_LOCAL : 0});
        }
        image_replace_functions(image, functions.items, functions.count);
        VECTOR_FREE(functions);
    }
    nm_list_free(&list);
    return ok;
}

/* Takes the capture over, and leaves it empty. */
static void add_capture(struct inputs *inputs, struct capture *capture)
{
    if (!inputs->any_ours && inputs->capture.arcs.count == 0) {
        capture_free(&inputs->capture);
        inputs->capture = *capture;
    } else {
        capture_merge(&inputs->capture, capture);
        capture_free(capture);
    }
    capture_init(capture);
    inputs->capture.facts.firmware_id = image_firmware_id(inputs->image);
    inputs->facts.has_histogram = true;
    inputs->facts.bin_bytes = MAX(inputs->facts.bin_bytes, 2);
    inputs->any_ours = true;
}

/* Whether the capture beside `path` is the one that it was written with. If not, says why. */
static bool read_companion(const char *path, uint32_t id, struct capture *capture)
{
    char *capture_path = profile_files_capture_path(path);
    struct file_view view = {0};
    struct error error;
    bool ok = file_view_open(&view, capture_path, GMON_MAX_BYTES, &error) &&
              (capture_file_decode(view.data, view.size, capture, &error) ||
               error_prefix(&error, "%s", capture_path)) &&
              (capture_file_id(view.data, view.size) == id ||
               error_set(&error, "%s: stale, from another run", capture_path));
    if (!ok) {
        program_say("%s; " WITHOUT_CAPTURE, error.message, path);
        capture_free(capture);
        capture_init(capture);
    }
    file_view_close(&view);
    free(capture_path);
    return ok;
}

/* As much of the capture as gmon_write kept. */
static void recover_capture(const struct gmon_file *file, struct capture *capture)
{
    capture->facts.period = 1;
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        capture->facts.timer_hz = histogram->rate;
        for (uint32_t bin = 0; bin < histogram->bin_count; bin++) {
            if (gmon_bin_count(histogram, bin) > 0) {
                capture_add_sample(
                    capture, (struct capture_sample){.pc = gmon_bin_start(histogram, bin),
                                                     .caller = NO_INDEX,
                                                     .period = 1,
                                                     .events = gmon_bin_count(histogram, bin)});
            }
        }
    }
    uint64_t mask = UINT64_MAX >> (64 - 8 * file->target.address_bytes);
    VECTOR_FOR_EACH (const struct gmon_arc, arc, file->arcs) {
        capture_add_arc(capture, (struct capture_arc){(arc->from + GMON_CALL_OFFSET) & mask,
                                                      arc->to, arc->count});
        capture->facts.features |= CAPTURE_HAS_CALLS;
    }
}

static bool add_our_gmon(struct inputs *inputs, const char *path, const struct gmon_file *file,
                         struct error *error)
{
    if (!firmware_check_id(inputs->image, file->firmware_id, UINT32_MAX, error)) {
        return false;
    }
    struct capture capture;
    capture_init(&capture);
    if (file->capture_id == 0 || !read_companion(path, file->capture_id, &capture)) {
        recover_capture(file, &capture);
        inputs->all_captured = false;
    }
    add_capture(inputs, &capture);
    capture_free(&capture);
    return true;
}

static bool add_gmon(struct inputs *inputs, const char *path, struct file_view view,
                     const struct command *command, struct error *error)
{
    struct gmon_file file;
    struct gmon_target target = profile_files_target(inputs->image);
    if (!gmon_read(view.data, view.size, command->layout, target, &file, error)) {
        return false;
    }
    VECTOR_PUSH(inputs->files, file);
    if (file.ours) {
        return add_our_gmon(inputs, path, &file, error);
    }
    inputs->all_captured = false;
    foreign_add(&file, command, inputs);
    return command->symbol_list != NULL || foreign_check(&file, inputs->image, error);
}

static bool add_capture_file(struct inputs *inputs, struct file_view view, struct error *error)
{
    struct gmon_target target = profile_files_target(inputs->image);
    struct buffer bytes = {0};
    struct gmon_file file;
    struct capture capture;
    capture_init(&capture);
    bool ok = capture_file_decode(view.data, view.size, &capture, error) &&
              firmware_check_id(inputs->image, capture.facts.firmware_id, UINT64_MAX, error) &&
              gmon_write(&capture, target, 0, &bytes, error) &&
              gmon_read(bytes.data, bytes.size, GMON_GNU_LAYOUT, target, &file, error);
    if (ok) {
        VECTOR_PUSH(inputs->files, file);
        add_capture(inputs, &capture);
    }
    VECTOR_PUSH(inputs->made, bytes);
    capture_free(&capture);
    return ok;
}

static bool check_dimension(struct inputs *inputs, struct error *error)
{
    const struct gmon_file *file = &inputs->files.items[inputs->files.count - 1];
    struct gmon_dimension *known = &inputs->facts.dimension;
    if (file->histograms.count > 0 && known->name[0] == '\0') {
        *known = file->dimension;
    }
    return file->histograms.count == 0 || strcmp(known->name, file->dimension.name) == 0 ||
           error_set(error, "it counts %s, which cannot be added to %s", file->dimension.name,
                     known->name);
}

static bool add_profile(struct inputs *inputs, const char *path, const struct command *command,
                        struct error *error)
{
    struct file_view view = {0};
    if (!file_view_open(&view, path, GMON_MAX_BYTES, error)) {
        return false;
    }
    VECTOR_PUSH(inputs->views, view);
    bool ok = capture_file_recognize(view.data, view.size)
                  ? add_capture_file(inputs, view, error)
                  : add_gmon(inputs, path, view, command, error);
    return (ok && check_dimension(inputs, error)) || error_prefix(error, "%s", path);
}

static void say_what_was_read(const struct inputs *inputs, const struct build_paths *paths)
{
    static const char *const layouts[] = {"", "GNU", "old BSD", "4.4BSD"};
    size_t count;
    image_functions(inputs->image, &count);
    program_say("%s: %zu functions", paths->elf, count);
    for (size_t i = 0; i < inputs->files.count; i++) {
        const struct gmon_file *file = &inputs->files.items[i];
        program_say("%s: %s format, %u bits, %s-endian, %zu arcs", paths->profiles.items[i],
                    layouts[file->layout], 8 * file->target.address_bytes,
                    file->target.big_endian ? "big" : "little", file->arcs.count);
        VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
            program_say("  0x%" PRIx64 " to 0x%" PRIx64 " in %" PRIu32 " bins at %" PRIu32 " Hz",
                        histogram->low, histogram->high, histogram->bin_count, histogram->rate);
        }
    }
}

bool inputs_read(struct inputs *inputs, const struct build_paths *paths,
                 const struct command *command, struct error *error)
{
    *inputs = (struct inputs){.image = image_open(paths->elf, error), .all_captured = true};
    capture_init(&inputs->capture);
    bool ok = inputs->image != NULL &&
              (command->symbol_list == NULL ||
               use_symbol_list(inputs->image, command->symbol_list, error)) &&
              image_require_functions(inputs->image, error) &&
              (!command->gprof.by_line || image_load_lines(inputs->image, error));
    if (ok) {
        image_forgive_debug_data(inputs->image, program_say);
    }
    for (size_t i = 0; ok && i < command->also.count; i++) {
        ok = image_also(inputs->image, command->also.items[i], error);
    }
    for (size_t i = 0; ok && i < paths->profiles.count; i++) {
        ok = add_profile(inputs, paths->profiles.items[i], command, error);
    }
    if (ok && command->debug) {
        say_what_was_read(inputs, paths);
    }
    return ok;
}

void inputs_close_files(struct inputs *inputs)
{
    VECTOR_FOR_EACH (struct gmon_file, file, inputs->files) {
        gmon_file_free(file);
    }
    VECTOR_FOR_EACH (struct file_view, view, inputs->views) {
        file_view_close(view);
    }
    VECTOR_FOR_EACH (struct buffer, bytes, inputs->made) {
        buffer_free(bytes);
    }
    VECTOR_FREE(inputs->files);
    VECTOR_FREE(inputs->views);
    VECTOR_FREE(inputs->made);
}

void inputs_drop_measurements(struct inputs *inputs)
{
    VECTOR_FREE(inputs->stretches);
    capture_free(&inputs->capture);
    inputs->capture = (struct capture){0};
}

void inputs_free(struct inputs *inputs)
{
    inputs_close_files(inputs);
    inputs_drop_measurements(inputs);
    VECTOR_FREE(inputs->facts.blocks);
    if (inputs->image != NULL) {
        image_close(inputs->image);
    }
}

static void put_count(struct buffer *out, size_t count, const char *kind)
{
    buffer_printf(out, "\t%zu %s record%s\n", count, kind, count == 1 ? "" : "s");
}

void inputs_describe(const struct inputs *inputs, const struct build_paths *paths,
                     struct buffer *out)
{
    for (size_t i = 0; i < inputs->files.count; i++) {
        const struct gmon_file *file = &inputs->files.items[i];
        text_put_string(out, "File `");
        text_put(out, paths->profiles.items[i]);
        buffer_printf(out, "' (version %d) contains:\n",
                      file->layout == GMON_GNU_LAYOUT ? GMON_VERSION : 0);
        put_count(out, file->histograms.count, "histogram");
        put_count(out, file->arcs.count, "call-graph");
        put_count(out, file->block_records, "basic-block count");
    }
}

bool inputs_save_sum(const struct inputs *inputs, const char *path, struct error *error)
{
    if (inputs->all_captured) {
        return profile_files_save(path, &inputs->capture, inputs->image, error);
    }
    struct buffer bytes = {0};
    bool ok = (gmon_write_sum(inputs->files.items, inputs->files.count,
                              profile_files_target(inputs->image), &bytes, error) ||
               error_prefix(error, "%s", path)) &&
              file_replace(path, bytes.data, bytes.size, error);
    buffer_free(&bytes);
    return ok;
}
