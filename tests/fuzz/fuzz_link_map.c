/* The reader of link maps. All that it gives out must lie in its input. */
#include <stdlib.h>

#include "fuzz/fixture.h"
#include "image/input_sections.h"
#include "image/link_map.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_inside(struct map_text part, struct map_text whole)
{
    if (part.start < whole.start || part.length > whole.length ||
        (size_t)(part.start - whole.start) > whole.length - part.length) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct map_text whole = {(const char *)data, size};
    struct link_map map = {.rest = whole};
    for (struct map_entry entry; link_map_next(&map, &entry);) {
        check_inside(entry.section, whole);
        check_inside(entry.archive, whole);
        check_inside(entry.object, whole);
    }
    struct input_sections sections;
    struct error error;
    input_sections_from_map(&sections, fixture_image(), "fuzz", whole.start, size, &error);
    input_sections_free(&sections);
    return 0;
}
