#include "cli/files.h"

#include "base/memory.h"
#include "capture/capture_file.h"
#include "capture/gmon_write.h"
#include "os/file.h"
#include "os/replace.h"

char *profile_files_capture_path(const char *path)
{
    char *capture = string_format("%s.capture", path);
    if (!file_exists(capture)) {
        char *real = file_follow_links(path);
        free(capture);
        capture = string_format("%s.capture", real);
        free(real);
    }
    return capture;
}

struct gmon_target profile_files_target(const struct image *image)
{
    return (struct gmon_target){image_facts(image)->address_bytes, image_facts(image)->big_endian};
}

static bool prepare(struct draft *draft, const char *path, const struct buffer *bytes,
                    struct error *error)
{
    if (!draft_open(draft, path, error)) {
        return false;
    }
    fwrite(bytes->data, 1, bytes->size, draft->stream);
    return draft_finish(draft, error);
}

bool profile_files_save(const char *path, const struct capture *capture, const struct image *image,
                        struct error *error)
{
    struct buffer capture_bytes = {0};
    struct buffer gmon_bytes = {0};
    struct draft capture_draft = {0};
    struct draft gmon_draft = {0};
    char *capture_path = profile_files_capture_path(path);

    capture_file_encode(capture, &capture_bytes);
    uint32_t id = capture_file_id(capture_bytes.data, capture_bytes.size);
    bool ok = (gmon_write(capture, profile_files_target(image), id, &gmon_bytes, error) ||
               error_prefix(error, "%s", path)) &&
              prepare(&gmon_draft, path, &gmon_bytes, error);
    if (ok && gmon_draft.temporary != NULL) {
        ok = prepare(&capture_draft, capture_path, &capture_bytes, error) &&
             draft_commit(&capture_draft, error);
    }
    ok = ok && draft_commit(&gmon_draft, error);

    draft_discard(&capture_draft);
    draft_discard(&gmon_draft);
    free(capture_path);
    buffer_free(&capture_bytes);
    buffer_free(&gmon_bytes);
    return ok;
}
