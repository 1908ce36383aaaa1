/* A track's calls, and their slots in the table. */
#include "../runtime.h"

#ifdef BAREPROF_TIMING

#include "tracks.h"

struct bareprof_timing_table BAREPROF_PER_CORE(bareprof_timing);
struct bareprof_links
    BAREPROF_PER_CORE(bareprof_timing_links)[BAREPROF_TIMING_SLOTS] BAREPROF_NAMED;
struct bareprof_timed BAREPROF_PER_CORE(bareprof_untimed)[2];

void bareprof_watch(struct bareprof_call *call)
{
    if (call->quick != BAREPROF_CALL_WATCHED) {
        call->address = call->quick;
        call->quick = BAREPROF_CALL_WATCHED;
        call->booked = 0;
        call->state = BAREPROF_CALL_WHOLE;
        call->estimated = false;
    }
}

void bareprof_book(struct bareprof_call *call, uint32_t time)
{
    bareprof_watch(call);
    if (call->state == BAREPROF_CALL_WHOLE) {
        call->state = BAREPROF_CALL_BOOKED;
        call->slot->unfinished++;
    }
    int32_t ticks = (int32_t)(time - call->start);
    call->start = time;
    call->booked += ticks;
    call->slot->partial += ticks;
    bareprof_charge(call, ticks);
}

/* Takes back what other tracks keep for calls that have ended. */
BAREPROF_COLD static void bareprof_reclaim(uintptr_t masked)
{
    for (uint32_t index = 0; index < BAREPROF_TRACKS; index++) {
        bareprof_breathe(masked);
        if (bareprof_tracks.free == NULL) {
            struct bareprof_call *top = bareprof_track_at(index)->top;
            bareprof_tracks.free = top->next;
            top->next = NULL;
        }
        if (bareprof_tracks.free != NULL) {
            return;
        }
    }
}

/* Room for a call above the track's top, or NULL. */
BAREPROF_INLINE struct bareprof_call *bareprof_make_room(struct bareprof_track *track,
                                                         uintptr_t masked)
{
    struct bareprof_call *top = track->top;
    if (top->next == NULL && bareprof_tracks.free == NULL) {
        bareprof_reclaim(masked);
    }
    if (top->next == NULL && bareprof_tracks.free != NULL) {
        top->next = bareprof_tracks.free;
        bareprof_tracks.free = top->next->next;
        top->next->next = NULL;
        top->next->parent = top;
    }
    return top->next;
}

bool bareprof_begin_call(struct bareprof_track *track, uintptr_t address, bool region, uintptr_t sp,
                         uintptr_t masked)
{
    struct bareprof_call *call = bareprof_make_room(track, masked);
    if (call == NULL) {
        return false;
    }
    call->quick = address;
    bareprof_watch(call);
    call->slot = &bareprof_untimed[region];
    call->sp = sp;
    track->top = call;
    track->detached = track->detached != NULL ? track->detached : call;
    return true;
}

BAREPROF_INLINE void bareprof_note_extreme(struct bareprof_timed *slot, int64_t ticks)
{
    int32_t extreme = (int32_t)(ticks < BAREPROF_EXTREME_EXACT
                                    ? ticks
                                    : BAREPROF_EXTREME_EXACT + (ticks >> BAREPROF_EXTREME_SHIFT));
    slot->least = extreme < slot->least ? extreme : slot->least;
    slot->most = extreme > slot->most ? extreme : slot->most;
}

void bareprof_end_call(struct bareprof_track *track)
{
    struct bareprof_call *call = track->top;
    struct bareprof_timed *slot = call->slot;
    track->top = call->parent;
    if (track->detached != NULL) {
        track->detached = track->detached != call ? track->detached : NULL;
        return;
    }
    bareprof_book(call, track->time);
    slot->depth = call->depth;
    if (call->estimated) {
        bareprof_watch(call->parent);
        call->parent->estimated = true;
    }
    if (call->state == BAREPROF_CALL_BOOKED) {
        slot->partial -= call->booked;
        slot->unfinished--;
        bareprof_count_hit(slot, call->booked);
        if (!call->estimated) {
            bareprof_note_extreme(slot, call->booked);
        }
    }
}

BAREPROF_INLINE void bareprof_take_slot(uint32_t index, const struct bareprof_call *call,
                                        uint32_t key)
{
    struct bareprof_timed *slot = &bareprof_timing.slots[index];
    bareprof_timing_links[index].first = (uint16_t)index;
    slot->address = (uint32_t)call->address;
    slot->unfinished = bareprof_is_region(call) ? BAREPROF_TIMED_REGION : 0;
    slot->least = INT32_MAX;
    slot->most = INT32_MIN;
    slot->key = key;
}

/* One step towards a slot for the key. False if another is needed. A call that the table has no
 * room for keeps the slot that it has. */
BAREPROF_INLINE bool bareprof_find_slot(struct bareprof_call *call, uint32_t key)
{
    struct bareprof_timed *slots = bareprof_timing.slots;
    uint32_t home = bareprof_timing_home(key);
    if (slots[home].key == 0) {
        bareprof_take_slot(home, call, key);
        return false;
    }
    uint32_t left = 0;
    uint32_t index = slots[home].key == key ? home : bareprof_follow_chain(home, key, &left);
    if (slots[index].key == key) {
        call->slot = &slots[index];
        return true;
    }
    if (left == 0 || bareprof_timing.notes.taken >= BAREPROF_TIMING_SLOTS) {
        bareprof_timing.header.lost_slots += call->state == BAREPROF_CALL_WHOLE;
        return true;
    }
    index = bareprof_timing.notes.taken++;
    if (slots[index].key == 0) {
        bareprof_take_slot(index, call, key);
        bareprof_timing_links[index].next = bareprof_timing_links[home].first;
        bareprof_timing_links[home].first = (uint16_t)index;
    }
    return false;
}

/* One step towards a slot for the lowest detached call. */
BAREPROF_INLINE void bareprof_attach(struct bareprof_track *track)
{
    struct bareprof_call *call = track->detached;
    if (!bareprof_find_slot(call, (uint32_t)call->address ^ bareprof_salt(track))) {
        return;
    }
    call->depth = call->slot->depth++;
    call->start = track->time;
    track->detached = call != track->top ? call->next : NULL;

    /* A handler's outermost call stays watched if its exit is what ends the handler. */
    if (call->state == BAREPROF_CALL_WHOLE && !call->estimated &&
        (track->handler == 0 || track->dispatched || call->parent != &track->root)) {
        call->quick = call->address;
    }
}

BAREPROF_UNTRACED static void bareprof_detach(struct bareprof_track *track,
                                              struct bareprof_call *call)
{
    bareprof_book(call, track->time);
    call->state = BAREPROF_CALL_BROKEN;
    call->slot->depth = call->depth;
    call->slot = &bareprof_untimed[bareprof_is_region(call)];
    track->detached = call;
}

/* The highest call that is in the table, or the root. */
BAREPROF_INLINE struct bareprof_call *bareprof_last_attached(const struct bareprof_track *track)
{
    return track->detached != NULL ? track->detached->parent : track->top;
}

void bareprof_settle(struct bareprof_track *track, uintptr_t masked)
{
    for (;; bareprof_breathe(masked)) {
        if (bareprof_tracks.state == BAREPROF_TIMING_ON) {
            if (track->detached == NULL) {
                return;
            }
            bareprof_attach(track);
        } else if (bareprof_last_attached(track) != &track->root) {
            bareprof_detach(track, bareprof_last_attached(track));
        } else {
            track->top->state = BAREPROF_CALL_BROKEN; /* it may have begun just now */
            return;
        }
    }
}

BAREPROF_COLD void bareprof_abandon(struct bareprof_track *track, uintptr_t masked)
{
    track->skipped = 0;
    for (; track->top != &track->root; bareprof_breathe(masked)) {
        if (track->detached == NULL) {
            bareprof_detach(track, track->top);
        }
        bareprof_end_call(track);
    }
}

#endif
