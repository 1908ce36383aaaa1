/* One line a stack, "outer;inner samples", as flamegraph.pl and speedscope read them. */
#include <inttypes.h>

#include "report/export/export.h"
#include "report/export/stack_walk.h"
#include "report/text.h"

bool folded_write(struct buffer *out, const struct profile *profile,
                  const struct report_options *options, struct error *error)
{
    static const char *const no_separator[] = {"\\x3b"};
    struct call_tree tree = {0};
    if (!call_tree_build(profile, CALL_TREE_INLINES | CALL_TREE_CONTEXTS, &tree, error)) {
        return false;
    }
    struct stack_walk walk;
    stack_walk_start(&walk, profile, &tree);
    while (stack_walk_next(&walk)) {
        if (walk.samples == 0) {
            continue;
        }
        for (size_t i = 0; i < walk.depth; i++) {
            uint32_t frame = walk.frames[i];
            const char *name =
                frame == NO_INDEX ? STACK_WALK_GAP_NAME : tree.frames.items[frame].name;
            text_put_string(out, i > 0 ? ";" : "");
            text_put_escaped(out, name, ";", no_separator);
        }
        buffer_printf(out, " %" PRIu64 "\n", walk.samples);
        report_drain(out, options);
    }
    call_tree_free(&tree);
    return true;
}
