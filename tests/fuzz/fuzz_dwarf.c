/* Reads the lines and inlined calls of an ELF, and uses them. */
#include <string.h>

#include "analysis/breakdown.h"
#include "analysis/build.h"
#include "base/memory.h"
#include "image/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_lines(const struct image *image)
{
    size_t count;
    const struct image_line *lines = image_lines(image, &count);
    for (size_t i = 0; i < count; i++) {
        struct image_frame frames[IMAGE_MAX_INLINE_DEPTH];
        size_t depth = image_frames_at(image, lines[i].address, frames);
        const char *path = image_file_path(image, frames[depth - 1].file);
        if ((i > 0 && lines[i - 1].address >= lines[i].address) || frames[depth - 1].name != NULL ||
            (path != NULL && strchr(path, '\\') != NULL)) {
            abort();
        }
    }
}

static void break_down(const struct image *image)
{
    struct error error;
    struct capture capture;
    capture_init(&capture);
    struct profile_stretch everything = {.size = UINT32_MAX, .events = 1, .seconds = 1};
    struct profile_options options = {
        .stretches = &everything, .stretch_count = 1, .by_line = true};
    struct profile *profile = profile_build(image, &capture, &options, &error);
    struct breakdown breakdown;
    if (profile != NULL && breakdown_build(profile, BREAKDOWN_INLINES, &breakdown, &error)) {
        breakdown_free(&breakdown);
    }
    profile_free(profile);
    capture_free(&capture);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct image *image = image_open_memory("fuzz", data, size, &error);
    if (image != NULL && image_load_inlines(image, &error)) {
        check_lines(image);
        break_down(image);
    }
    image_close(image);
    return 0;
}
