#include "read/timeline.h"

#include <stdlib.h>

struct OpenEvent {
    const Event *event;
    Frame *frame;
};

/* Whether `a` opens before `b`, which came earlier in the file. A parent is written after its
 * children; an empty event is taken to precede a longer one that starts with it. */
static bool opens_before(const Event *a, const Event *b)
{
    if (a->thread != b->thread)
        return a->thread < b->thread;
    if (a->start != b->start)
        return a->start < b->start;
    return b->end != b->start && (a->end >= b->end || a->end == a->start);
}

/* Merge sort. Events come nearly in order, so most merges end at once, which qsort cannot use. */
static void sort_events(const Event *events, uint32_t *order, uint32_t *spare, size_t count)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_events(events, order, spare, half);
    sort_events(events, order + half, spare, count - half);
    if (!opens_before(&events[order[half]], &events[order[half - 1]]))
        return;
    memcpy(spare, order, half * sizeof *order);
    for (size_t left = 0, right = half, out = 0; left < half;) {
        bool takes_right =
            right < count && opens_before(&events[order[right]], &events[spare[left]]);
        order[out++] = takes_right ? order[right++] : spare[left++];
    }
}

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
        const Event *event = top->event;
        int64_t end = event->end < until ? event->end : until;
        if (end > *now) {
            event->pass->tally.self += end - *now;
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
    Frame *frame = map_get(&timeline->frame_index, MAP_KEY(key), sizeof *frame);
    if (!frame->is_used) {
        *frame = (Frame){.caller = caller, .pass = pass, .is_used = true, .series = frame->series};
        VECTOR_PUSH(timeline->frames, frame);
    }
    return frame;
}

void timeline_sweep(Timeline *timeline, bool wants_frames)
{
    const Event *events = timeline->events.items;
    size_t count = timeline->events.count;
    VECTOR_RESERVE(timeline->order, count);
    VECTOR_RESERVE(timeline->spare, count / 2);
    uint32_t *order = timeline->order.items;
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    sort_events(events, order, timeline->spare.items, count);
    while (timeline->frames.count)
        timeline->frames.items[--timeline->frames.count]->is_used = false;

    int64_t now = 0;
    uint32_t thread = 0;
    for (size_t i = 0; i < count; i++) {
        const Event *event = &events[order[i]];
        if (!i || event->thread != events[order[i - 1]].thread) {
            advance(timeline, &now, INT64_MAX);
            thread++;
        }
        advance(timeline, &now, event->start);
        cover(&event->pass->tally, event, thread);
        if (event->pass->family)
            cover(&event->pass->family->tally, event, thread);
        if (event->entity)
            cover(event->entity, event, thread);
        Frame *frame = wants_frames ? frame_for(timeline, event->pass) : NULL;
        VECTOR_PUSH(timeline->open, (struct OpenEvent){event, frame});
    }
    advance(timeline, &now, INT64_MAX);
}

void timeline_release(Timeline *timeline)
{
    free(timeline->events.items);
    free(timeline->frames.items);
    free(timeline->order.items);
    free(timeline->spare.items);
    free(timeline->open.items);
    map_release(&timeline->frame_index);
}
