#include "report/timeline/masks.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "image/source.h"
#include "report/timeline/words.h"

/* The innermost is mostly the kernel's routine for critical sections, which says little. */
#define FUNCTIONS_SHOWN 3U

static uint32_t place_of(const struct history_mask *mask)
{
    return mask->masked_at != NO_INDEX ? mask->masked_at : mask->unmasked_at;
}

static char *describe(const struct profile *profile, const struct history *history,
                      const struct history_mask *mask)
{
    if (place_of(mask) == NO_INDEX) {
        return string_copy("an unknown place");
    }
    const struct history_place *place = &history->places.items[place_of(mask)];
    const struct call_tree *tree = &history->tree;
    uint32_t node = place->node;
    if (place->row != NO_INDEX && place->row != profile_row_at(profile, place->pc) &&
        tree->nodes.items[node].depth > 1 && tree->origin == CALL_TREE_MEASURED) {
        node = tree->nodes.items[node].parent; /* past <masked> or <idle> */
    }
    struct buffer where = {0};
    text_put_string(&where, mask->masked_at != NO_INDEX ? "" : "ending in ");
    uint32_t row = profile_row_at(profile, place->pc);
    if (tree->origin == CALL_TREE_MEASURED || row == NO_INDEX) {
        words_put_stack(&where, history, node, FUNCTIONS_SHOWN);
    } else {
        text_put_string(&where, profile->rows.items[row].name);
    }
    const struct image_line *line = image_line_at(profile->image, place->pc);
    const char *path = image_file_path(profile->image, line->file);
    if (path != NULL && line->line > 0) {
        const char *slash = strrchr(path, '/');
        buffer_printf(&where, " (%s:%" PRIu32 ")", slash != NULL ? slash + 1 : path, line->line);
    } else {
        buffer_printf(&where, " (0x%" PRIx64 ")", place->pc);
    }
    return (char *)where.data;
}

mask_sites mask_sites_find(const struct profile *profile, const struct history *history,
                           size_t most)
{
    mask_sites sites = {0};
    struct index_map by_place = {0};
    VECTOR_FOR_EACH (const struct history_mask, mask, history->masks) {
        uint32_t fresh = (uint32_t)sites.count;
        uint32_t index = index_map_intern(&by_place, place_of(mask), 0, fresh);
        if (index == fresh) {
            VECTOR_PUSH(sites, (struct mask_site){.key = UINT64_MAX, .longest = mask});
        }
        struct mask_site *site = &sites.items[index];
        site->count++;
        if (~(mask->end - mask->start) < site->key) {
            site->key = ~(mask->end - mask->start);
            site->longest = mask;
        }
    }
    index_map_free(&by_place);
    VECTOR_SORT_BY_KEY(sites);
    sites.count = MIN(sites.count, most);
    VECTOR_FOR_EACH (struct mask_site, site, sites) {
        site->where = describe(profile, history, site->longest);
    }
    return sites;
}

void mask_sites_free(mask_sites *sites)
{
    VECTOR_FOR_EACH (struct mask_site, site, *sites) {
        free(site->where);
    }
    VECTOR_FREE(*sites);
}
