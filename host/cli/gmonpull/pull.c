#include "cli/gmonpull/pull.h"

#include "analysis/firmware_check.h"

bool pull_require_runtime(const struct pull *pull, struct error *error)
{
    return pull->has_runtime ||
           error_set(error,
                     "%s: built without the bareprof runtime, or nothing calls bareprof_start(); "
                     "add bareprof_enable(<target>) to its CMakeLists.txt",
                     pull->options->elf_path);
}

bool pull_decode(const struct pull *pull, const struct snapshot *snapshot,
                 const struct dump_reader *reader, struct capture *capture, struct error *error)
{
    return firmware_check_control(pull->image, &snapshot->control, error) &&
           (reader == NULL || dump_reader_add_spilled(reader, snapshot, capture, error)) &&
           snapshot_to_capture(snapshot, capture, error);
}
