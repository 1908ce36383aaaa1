#include "pull/console.h"

#include <inttypes.h>

bool console_gather(struct pull *pull, struct console_log *log, struct error *error)
{
    const struct recording *recording = &log->reader.recording;
    const char *source = pull->options->argument;
    if (!recording_has_profile(recording) && recording->refused == 0) {
        return log->damaged ? error_set(error,
                                        "%s; no dump is whole, so have the firmware send "
                                        "another",
                                        log->damage.message)
                            : error_set(error, "it ends before bareprof_flush() has described the "
                                               "profile, which it does once a second");
    }
    if (!pull_gather(pull, recording, error)) {
        return false;
    }
    pull_say_recording(pull, recording);
    if (recording->flushes > 0 && log->damages > 0) {
        pull_say(pull, "%s: %s; what damaged lines held is missing (%" PRIu64 " in all)", source,
                 log->damage.message, log->damages);
    } else if (log->damaged) {
        pull_say(pull, "%s: %s; taking the whole dumps before it", source, log->damage.message);
    } else if (log->damages > 0 && recording->skipped_dumps > 0) {
        pull_say(pull, "%s: %s; the window of that dump is missing", source, log->damage.message);
    }
    return true;
}
