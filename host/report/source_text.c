#include "report/source_text.h"

#include <string.h>

#include "base/memory.h"
#include "os/file.h"

size_t source_mark_length(const char *text, size_t length)
{
    return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* LF, CR LF and a lone CR each end a line, as they do for the compiler. */
static void split_lines(struct source_text *text)
{
    const char *next = (const char *)text->bytes.data;
    const char *end = next + text->bytes.size;
    next += source_mark_length(next, text->bytes.size);
    while (next < end) {
        const char *start = next;
        while (next < end && *next != '\n' && *next != '\r') {
            next++;
        }
        VECTOR_PUSH(text->lines, (struct source_line){start, (size_t)(next - start)});
        next += next < end && next[0] == '\r' && next[1] == '\n';
        next += next < end;
    }
}

const struct source_text *source_shelf_get(struct source_shelf *shelf, uint32_t file)
{
    if (shelf->texts == NULL) {
        shelf->texts = memory_allocate(image_file_count(shelf->image), sizeof *shelf->texts);
    }
    struct source_text *text = &shelf->texts[file];
    if (!text->tried) {
        struct error ignored;
        char *path = source_locate(shelf->search, image_file_path(shelf->image, file));
        text->tried = true;
        text->found = path != NULL && file_read(path, SOURCE_MAX_BYTES, &text->bytes, &ignored);
        if (text->found && text->bytes.size > 0) {
            split_lines(text);
        }
        free(path);
    }
    return text;
}

void source_shelf_free(struct source_shelf *shelf)
{
    for (size_t i = 0; shelf->texts != NULL && i < image_file_count(shelf->image); i++) {
        buffer_free(&shelf->texts[i].bytes);
        VECTOR_FREE(shelf->texts[i].lines);
    }
    free(shelf->texts);
    shelf->texts = NULL;
}

struct source_line source_text_line(const struct source_text *text, uint32_t line)
{
    return line >= 1 && line <= text->lines.count ? text->lines.items[line - 1]
                                                  : (struct source_line){"", 0};
}
