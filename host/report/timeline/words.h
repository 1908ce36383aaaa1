/* A history in words, the same in each format. */
#ifndef REPORT_TIMELINE_WORDS_H
#define REPORT_TIMELINE_WORDS_H

#include "analysis/timeline/budget.h"
#include "analysis/timeline/explain.h"
#include "report/text.h"

/* Scripts rely on these four. */
const char *name_of_track_kind(uint32_t kind);
const char *name_of_part_kind(uint32_t kind);
const char *name_of_wait(uint32_t reason);
const char *name_of_trigger(uint32_t cause);

struct short_text words_duration(const struct history *history, double ticks);

/* "1.204310 s" */
struct short_text words_moment(const struct history *history, uint64_t time);

/* Whether a track's worst pass says anything: that of an idle task or the profiler does not. */
bool words_worth_explaining(const struct history_track *track);

/* Whether a part of the track's pass lies in a function, other than the one of the track's name. */
bool words_name_function(const struct history *history, const struct history_track *track,
                         const struct part *part);

/* These append names as they are, so the caller must make the result safe. */

/* "control took 3.38 ms at 1.204310 s: 109 us running, 3.10 ms waiting for ..." */
void words_put_pass(struct buffer *out, const struct history *history,
                    const struct history_track *track, const struct history_pass *pass, bool cut,
                    const part_list *parts);

/* "logger_task > lfs_file_sync", with at most the innermost `most` functions. */
void words_put_stack(struct buffer *out, const struct history *history, uint32_t node, size_t most);

/* "fs_mutex", "the queue at 0x20000410" or "a delay" */
void words_put_awaited(struct buffer *out, const struct history *history, uint32_t object,
                       uint32_t reason);

void words_put_trigger(struct buffer *out, const struct history *history,
                       const struct history_trigger *trigger);
void words_put_budget(struct buffer *out, const struct budget *budget,
                      const struct budget_check *check);

#endif
