#include "analysis/timeline/replayer.h"

struct context_state *replayer_state(struct replayer *replayer, uint32_t track)
{
    struct context_state *state = &replayer->states[track];
    if (!state->seen) {
        state->seen = true;
        VECTOR_PUSH(replayer->seen, track);
    }
    return state;
}

struct open_pass replayer_open(struct replayer *replayer, uint32_t track, uint32_t owner)
{
    return (struct open_pass){replayer->now, replayer_state(replayer, owner)->awake, track, owner};
}

static struct history_pass pass_until(const struct replayer *replayer, const struct open_pass *open,
                                      uint64_t end)
{
    uint64_t running = replayer->states[open->owner].awake - open->awake_before;
    return (struct history_pass){open->start, end, running, open->owner};
}

void replayer_close(struct replayer *replayer, const struct open_pass *open, uint64_t end)
{
    struct history_track *track = &replayer->history->tracks.items[open->track];
    VECTOR_PUSH(track->passes, pass_until(replayer, open, end));
}

void replayer_cut(struct replayer *replayer, const struct open_pass *open)
{
    struct history_track *track = &replayer->history->tracks.items[open->track];
    VECTOR_PUSH(track->cut, pass_until(replayer, open, replayer->now));
}
