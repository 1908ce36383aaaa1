#include "cli/gmonreport/companions.h"

#include <string.h>

#include "base/memory.h"
#include "base/string_map.h"
#include "capture/capture_file.h"
#include "cli/files.h"
#include "os/file.h"

static bool is_capture_of(const char *path, const char *gmon_path)
{
    struct file_view gmon = {0};
    struct file_view capture = {0};
    struct gmon_file file = {0};
    struct error ignored; /* reading the files for good reports it */
    bool paired = file_view_open(&gmon, gmon_path, GMON_MAX_BYTES, &ignored) &&
                  file_view_open(&capture, path, GMON_MAX_BYTES, &ignored) &&
                  capture_file_recognize(capture.data, capture.size) &&
                  gmon_read(gmon.data, gmon.size, GMON_GNU_LAYOUT, (struct gmon_target){4, false},
                            &file, &ignored);
    if (paired) {
        paired = file.ours && file.capture_id == capture_file_id(capture.data, capture.size);
        gmon_file_free(&file);
    }
    file_view_close(&capture);
    file_view_close(&gmon);
    return paired;
}

void companions_drop(struct build_paths *paths)
{
    struct string_map named = {0};
    text_list *profiles = &paths->profiles;
    for (uint32_t i = 0; i < profiles->count; i++) {
        string_map_intern(&named, profiles->items[i], strlen(profiles->items[i]), i);
    }
    bool *companion = memory_allocate(profiles->count, sizeof *companion);
    for (size_t i = 0; profiles->count > 1 && i < profiles->count; i++) {
        char *beside = profile_files_capture_path(profiles->items[i]);
        uint32_t other = string_map_find(&named, beside, strlen(beside));
        if (other != NO_INDEX && is_capture_of(beside, profiles->items[i])) {
            companion[other] = true;
        }
        free(beside);
    }
    size_t kept = 0;
    for (size_t i = 0; i < profiles->count; i++) {
        if (!companion[i]) {
            profiles->items[kept++] = profiles->items[i];
        }
    }
    profiles->count = kept;
    free(companion);
    string_map_free(&named);
}
