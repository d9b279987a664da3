#include "compilers/llvm/timeline.h"

#include <stdlib.h>

struct OpenEvent {
    Event event;
    Frame *frame;
};

typedef struct {
    Timeline *timeline;
    bool wants_frames;
    int64_t now;
    /* The thread being swept, as the trace names it and as counted from 1. */
    int64_t thread_id;
    uint32_t thread;
    /* The last event of a pass that waits for the other threads, and its thread. */
    struct OpenEvent waiter;
    uint32_t waiting_thread;
    /* The time covered on the other threads. */
    int64_t elsewhere;
} Sweep;

static void cover(Tally *tally, const Event *event, uint32_t thread)
{
    if (tally->thread != thread || event->start >= tally->covered_until) {
        tally->thread = thread;
        tally->covered_until = event->start;
        tally->calls++;
    }
    if (event->end > tally->covered_until) {
        tally->time += event->end - tally->covered_until;
        tally->covered_until = event->end;
    }
}

/* Gives the time from `*now` to `until` to the open events, and closes those that end by then. */
static void advance(Timeline *timeline, int64_t *now, int64_t until)
{
    while (timeline->open.count) {
        const struct OpenEvent *top = &timeline->open.items[timeline->open.count - 1];
        const Event *event = &top->event;
        int64_t end = event->end < until ? event->end : until;
        if (end > *now) {
            event->pass->tally.self += end - *now;
            timeline->covered += end - *now;
            if (event->entity)
                event->entity->self += end - *now;
            if (top->frame)
                top->frame->self += end - *now;
            *now = end;
        }
        if (event->end > until)
            break;
        timeline->open.count--;
    }
    *now = until;
}

static Frame *frame_for(Timeline *timeline, Pass *pass)
{
    size_t depth = timeline->open.count;
    const Frame *caller = depth ? timeline->open.items[depth - 1].frame : NULL;
    /* Direct recursion stays in one frame, or deep includes would make a path for each level. */
    if (caller && caller->pass == pass)
        return timeline->open.items[depth - 1].frame;
    const void *key[] = {caller, pass};
    if (!pass->last_frame || pass->last_frame->caller != caller)
        pass->last_frame = map_get(&timeline->frame_index, MAP_KEY(key), sizeof(Frame));
    Frame *frame = pass->last_frame;
    if (!frame->is_used) {
        *frame = (Frame){.caller = caller, .pass = pass, .is_used = true, .series = frame->series};
        frame->path_length = (caller ? caller->path_length + 1 : 0) + pass->name_length;
        VECTOR_PUSH(timeline->frames, frame);
    }
    return frame;
}

static void end_thread(Sweep *sweep)
{
    Timeline *timeline = sweep->timeline;
    advance(timeline, &sweep->now, INT64_MAX);
    sweep->elsewhere += sweep->thread == sweep->waiting_thread ? 0 : timeline->covered;
    timeline->covered = 0;
}

/* Otherwise the other threads' work would count twice. */
static void take_off_wait(const Sweep *sweep)
{
    Frame *frame = sweep->waiter.frame;
    Tally *tally = &sweep->waiter.event.pass->tally;
    int64_t own = frame ? frame->self : tally->self;
    int64_t wait = sweep->elsewhere < own ? sweep->elsewhere : own;
    tally->self -= wait;
    if (frame)
        frame->self -= wait;
}

static void open_event(const Event *event, void *context)
{
    Sweep *sweep = context;
    Timeline *timeline = sweep->timeline;
    if (!sweep->thread || event->thread != sweep->thread_id) {
        end_thread(sweep);
        sweep->thread_id = event->thread;
        sweep->thread++;
    }
    advance(timeline, &sweep->now, event->start);
    cover(&event->pass->tally, event, sweep->thread);
    if (event->pass->family)
        cover(&event->pass->family->tally, event, sweep->thread);
    if (event->entity)
        cover(event->entity, event, sweep->thread);
    Frame *frame = sweep->wants_frames ? frame_for(timeline, event->pass) : NULL;
    VECTOR_PUSH(timeline->open, (struct OpenEvent){*event, frame});
    if (event->pass->waits_for_threads) {
        sweep->waiter = (struct OpenEvent){*event, frame};
        sweep->waiting_thread = sweep->thread;
    }
}

bool timeline_sweep(Timeline *timeline, bool wants_frames, Error *error)
{
    while (timeline->frames.count)
        timeline->frames.items[--timeline->frames.count]->is_used = false;
    Sweep sweep = {.timeline = timeline, .wants_frames = wants_frames};
    bool ok = event_queue_drain(&timeline->events, open_event, &sweep, error);
    end_thread(&sweep);
    if (sweep.waiting_thread)
        take_off_wait(&sweep);
    return ok;
}

void timeline_release(Timeline *timeline)
{
    event_queue_release(&timeline->events);
    free(timeline->frames.items);

    free(timeline->open.items);
    map_release(&timeline->frame_index);
}
