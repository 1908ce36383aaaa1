#include "capture/format1/capture_lists.h"

#include "base/memory.h"
#include "capture/capture_sections.h"

/* Each item is the start of today's. */
static const struct {
    const char *tag;
    size_t item_bytes;
} LISTS[] = {{"fact", 8}, {"ctxt", 44}, {"fram", 16}, {"smpl", 40}, {"arcs", 24}, {"timg", 60}};

bool format1_read_capture_lists(struct cursor *cursor, struct capture *capture, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        if (!capture_section_read(cursor, LISTS[i].tag, LISTS[i].item_bytes, capture, error)) {
            return false;
        }
    }
    return true;
}
