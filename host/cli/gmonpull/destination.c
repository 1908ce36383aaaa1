#include "cli/gmonpull/destination.h"

#include "base/memory.h"
#include "capture/capture_file.h"
#include "cli/files.h"
#include "cli/gmonpull/progress.h"
#include "os/file.h"
#include "os/temporary.h"

enum {
    LEAST_ROOM = 64 << 10,
    WANTED_ROOM = 4 << 20,
};

static bool reads_a_file(const struct pull_options *options)
{
    return options->source->run == pull_from_file;
}

bool destination_open(struct destination *destination, const struct pull_options *options,
                      struct error *error)
{
    const char *path = options->output;
    if (file_same(path, options->elf_path)) {
        return error_set(error, "%s: that is the firmware; give -o another name", path);
    }
    if (reads_a_file(options) && file_same(path, options->argument)) {
        return error_set(error, "%s: that is the input; give -o another name", path);
    }
    char *capture = profile_files_capture_path(path);
    struct draft trial = {0};
    size_t wanted = reads_a_file(options) ? 0 : WANTED_ROOM;
    bool ok = draft_reserve(&destination->room, path, LEAST_ROOM, wanted, error) &&
              (!file_exists(capture) || draft_reserve(&trial, capture, 0, 0, error));
    draft_discard(&trial);
    free(capture);
    return ok;
}

void destination_close(struct destination *destination)
{
    draft_discard(&destination->room);
}

/* The capture alone, since gmon.out can be made from it. */
static void rescue(const struct pull *pull, struct error *error)
{
    struct temporary_folder folder;
    struct error ignored;
    if (!temporary_folder_create(&folder, &ignored)) {
        return;
    }
    struct buffer bytes = {0};
    char *path = string_format("%s/gmon.out.capture", folder.path);
    capture_file_encode(&pull->capture, &bytes);
    if (file_replace(path, bytes.data, bytes.size, &ignored)) {
        error_append(error, ". The profile is kept in %s; give that to gmonpull --file", path);
        temporary_folder_keep(&folder);
    }
    free(path);
    buffer_free(&bytes);
    temporary_folder_remove(&folder);
}

bool destination_save(struct destination *destination, const struct pull *pull, struct error *error)
{
    draft_discard(&destination->room);
    bool ok = profile_files_save(pull->options->output, &pull->capture, pull->image, error);
    if (!ok && !(reads_a_file(pull->options) && file_is_regular(pull->options->argument))) {
        rescue(pull, error);
    }
    return ok;
}

bool destination_save_earlier(const struct pull *pull, const struct capture *earlier,
                              struct error *error)
{
    const char *output = pull->options->output;
    bool device = file_exists(output) && !file_is_regular(output);
    char *real = file_follow_links(device ? "gmon.out" : output);
    char *path = string_format("%s.earlier", real);
    bool ok = profile_files_save(path, earlier, pull->image, error);
    if (ok) {
        struct buffer text = {0};
        progress_describe(&text, earlier);
        pull_say(pull, "saved the profile that the target held as %s: %s", path,
                 (const char *)text.data);
        buffer_free(&text);
    }
    free(path);
    free(real);
    return ok;
}
