/* LLVM's sample profile as text, for clang's -fprofile-sample-use. */
#include <inttypes.h>

#include "report/faster/faster.h"
#include "report/faster/source_counts.h"
#include "report/text.h"

#define LONG_COMPONENT 0x40U

/* A discriminator is a row of numbers, lowest first. Each is a set bit for zero, or else takes 7
 * bits if it is below 32, and 14 if not. */
static uint32_t take_component(uint32_t *bits)
{
    uint32_t all = *bits;
    if (all & 1) {
        *bits >>= 1;
        return 0;
    }
    *bits >>= all & LONG_COMPONENT ? 14 : 7;
    return (all >> 1 & 0x1f) | (all & LONG_COMPONENT ? all >> 2 & 0xfe0 : 0);
}

static struct source_block read_discriminator(uint32_t bits)
{
    uint32_t number = take_component(&bits);
    uint32_t repeats = take_component(&bits);
    return (struct source_block){number, repeats > 0 ? repeats : 1};
}

/* The reader parts a line at spaces, and takes '#' and '[' at its start for something else. */
static void put_name(struct buffer *out, const struct source_counts *counts, uint32_t name)
{
    static const char *const escapes[] = {"\\x20", "\\x23", "\\x5b"};
    const char *text = counts->names.items[name];
    text_put_escaped(out, text[0] != '\0' ? text : "?", " #[", escapes);
}

static void put_place(struct buffer *out, source_place place, size_t depth)
{
    text_put_repeated(out, ' ', depth);
    buffer_printf(out, (place & PLACE_BLOCK_MASK) != 0 ? "%u.%u: " : "%u: ",
                  (unsigned)(place >> PLACE_LINE_SHIFT), (unsigned)(place & PLACE_BLOCK_MASK));
}

static void put_body(struct buffer *out, const struct source_counts *counts,
                     const struct source_instance *instance, size_t depth)
{
    for (uint32_t at = instance->first_line; at != NO_INDEX; at = counts->lines.items[at].next) {
        const struct source_line *line = &counts->lines.items[at];
        put_place(out, line->place, depth);
        buffer_printf(out, "%" PRIu64, text_whole(line->count));
        for (uint32_t i = line->first_target; i != NO_INDEX; i = counts->targets.items[i].next) {
            text_put_string(out, " ");
            put_name(out, counts, counts->targets.items[i].name);
            buffer_printf(out, ":%" PRIu64, text_whole(counts->targets.items[i].calls));
        }
        text_put_string(out, "\n");
    }
    for (uint32_t at = instance->first_child; at != NO_INDEX;) {
        const struct source_instance *child = &counts->instances.items[at];
        if (depth > 0) {
            put_place(out, child->place, depth);
        }
        put_name(out, counts, child->name);
        buffer_printf(out, depth > 0 ? ":%" PRIu64 "\n" : ":%" PRIu64 ":%" PRIu64 "\n",
                      text_whole(child->total), text_whole(child->entries));
        put_body(out, counts, child, depth + 1);
        at = child->next;
    }
}

bool llvm_profile_write(struct buffer *out, const struct profile *profile,
                        const struct report_options *options, struct error *error)
{
    (void)options;
    struct source_counts counts;
    bool ok = source_counts_gather(&counts, profile, read_discriminator, error);
    if (ok) {
        put_body(out, &counts, &counts.instances.items[0], 0);
    }
    source_counts_free(&counts);
    return ok;
}
