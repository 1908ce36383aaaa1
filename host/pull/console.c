#include "pull/console.h"

bool console_gather(struct pull *pull, struct console_log *log, struct error *error)
{
    const struct snapshot *snapshot = dump_reader_snapshot(log->reader);
    if (snapshot == NULL) {
        return error_set(error, "%s; no dump is whole, so have the firmware send another",
                         log->damage.message);
    }
    if (snapshot->control.bank != BAREPROF_BANK_WHOLE) {
        return error_set(error, "the dump lacks the samples that a probe had drained; pull with "
                                "--no-drain, or reset the target");
    }
    pull->gathered = pull_decode(pull, snapshot, NULL, &pull->capture, error);
    if (pull->gathered && log->damaged) {
        pull_say(pull, "%s: %s; taking the last whole dump before it", pull->options->argument,
                 log->damage.message);
    }
    return pull->gathered;
}
