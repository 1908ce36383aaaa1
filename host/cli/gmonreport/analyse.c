#include "cli/gmonreport/analyse.h"

#include "analysis/build.h"
#include "base/memory.h"
#include "cli/program.h"

struct selection {
    const struct command *command;
    const struct image *image;
};

static bool keep_samples(const void *user, const struct profile_row *row)
{
    const struct selection *selection = user;
    return symspec_passes(&selection->command->gprof.flat, selection->image, row);
}

static bool keep_arc(const void *user, const struct profile_row *caller,
                     const struct profile_row *callee)
{
    const struct selection *selection = user;
    const struct command *command = selection->command;
    for (size_t i = 0; i < command->dropped_callers.count; i++) {
        if (symspec_matches(&command->dropped_callers.items[i], selection->image, caller) &&
            symspec_matches(&command->dropped_callees.items[i], selection->image, callee)) {
            return false;
        }
    }
    return true;
}

static void warn_of_unmatched(const struct symspec_list *list, const struct profile *profile)
{
    VECTOR_FOR_EACH (const struct symspec, spec, *list) {
        bool matched = false;
        for (size_t i = 0; !matched && i < profile->rows.count; i++) {
            matched = symspec_matches(spec, profile->image, &profile->rows.items[i]);
        }
        if (!matched) {
            program_say("'%s' matches no function of %s", spec->text,
                        image_facts(profile->image)->path);
        }
    }
}

struct profile *analyse(struct inputs *inputs, struct command *command, struct error *error)
{
    struct symspec_list *lists[COMMAND_SYMSPEC_LISTS];
    command_symspec_lists(command, lists);
    const struct gprof_options *gprof = &command->gprof;
    bool needs_lines = gprof->by_line || gprof->file_names || gprof->full_paths;
    bool any_symspec = false;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        needs_lines |= symspec_needs_lines(lists[i]);
        any_symspec |= lists[i]->count > 0;
    }
    if (needs_lines && !gprof_load_places(inputs->image, gprof, error)) {
        return NULL;
    }

    inputs_close_files(inputs);
    struct selection selection = {command, inputs->image};
    struct profile_options options = command->analysis;
    options.stretches = inputs->stretches.items;
    options.stretch_count = inputs->stretches.count;
    options.contexts = command->contexts.items;
    options.context_count = command->contexts.count;
    options.literal = !inputs->any_ours;
    options.keep_samples = any_symspec ? keep_samples : NULL;
    options.keep_arc = command->dropped_callers.count > 0 ? keep_arc : NULL;
    options.user = &selection;
    struct profile *profile = profile_build(inputs->image, &inputs->capture, &options, error);
    inputs_drop_measurements(inputs);
    for (size_t i = 0; profile != NULL && i < COUNT_OF(lists); i++) {
        warn_of_unmatched(lists[i], profile);
    }
    return profile;
}
