#include "analysis/timeline/history.h"

#include "analysis/call_tree.h"

void history_free(struct history *history)
{
    VECTOR_FOR_EACH (struct history_track, track, history->tracks) {
        VECTOR_FREE(track->passes);
        VECTOR_FREE(track->cut);
        VECTOR_FREE(track->waits);
        VECTOR_FREE(track->marks);
        VECTOR_FREE(track->values);
    }
    VECTOR_FREE(history->tracks);
    VECTOR_FREE(history->ranking);
    VECTOR_FREE(history->runs);
    VECTOR_FREE(history->samples);
    VECTOR_FREE(history->places);
    VECTOR_FREE(history->masks);
    VECTOR_FREE(history->gaps);
    VECTOR_FREE(history->triggers);
    call_tree_free(&history->tree);
    free(history);
}

uint64_t history_run_end(const struct history *history, const struct history_run *run)
{
    return run + 1 < history->runs.items + history->runs.count ? run[1].start : history->end;
}

const struct history_pass *history_worst(const struct history_track *track, bool *cut)
{
    const struct history_pass *worst = NULL;
    VECTOR_FOR_EACH (const struct history_pass, pass, track->passes) {
        worst = worst == NULL || history_elapsed(pass) > history_elapsed(worst) ? pass : worst;
    }
    *cut = false;
    VECTOR_FOR_EACH (const struct history_pass, pass, track->cut) {
        if (history_elapsed(pass) > (worst != NULL ? history_elapsed(worst) : 0)) {
            worst = pass;
            *cut = true;
        }
    }
    return worst;
}
