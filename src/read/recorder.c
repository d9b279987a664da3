#include "read/recorder.h"

#include <stdlib.h>

enum { BLOCK_SIZE = 64 * 1024 };

/* A track of the thread being swept, with the ends of the spans that are open on it. */
typedef struct {
    uint32_t number;
    VECTOR(int64_t) ends;
} Track;

typedef struct {
    Recorder *recorder;
    int64_t queue_thread;
    VECTOR(Track) tracks;
    Buffer block;
    Error *error;
    bool failed;
} Sweep;

/* The queue takes a thread's includes for a thread of their own. */
static int64_t queue_thread(int64_t thread, uint32_t track)
{
    return (int64_t)((uint64_t)thread * FIRST_EXTRA_TRACK + track);
}

void recorder_begin(Recorder *recorder)
{
    event_queue_clear(&recorder->queue);
    spool_free(recorder->waiting);
    recorder->waiting = spool_new();
    recorder->current = (Recording){.track_count = FIRST_EXTRA_TRACK};
    recorder->has_events = false;
}

bool recorder_selects(Recorder *recorder, const char *pass, const char *metric, Unit unit)
{
    const Series **series = map_get(&recorder->selected, text_of(pass), sizeof *series);
    if (!*series)
        *series = registry_series(recorder->log->selection,
                                  &(SeriesName){.pass = pass, .metric = metric, .unit = unit});
    return (*series)->is_selected;
}

static void extend(Recorder *recorder, const PassEvent *event, int64_t thread)
{
    Recording *recording = &recorder->current;
    if (!recorder->has_events || event->start < recording->start)
        recording->start = event->start;
    if (!recorder->has_events || event->end > recording->end)
        recording->end = event->end;
    if (!recorder->has_events || event->end - event->start > recorder->longest) {
        recorder->longest = event->end - event->start;
        recorder->main_thread = thread;
    }
    recorder->has_events = true;
}

void recorder_add(Recorder *recorder, const PassEvent *event, int64_t thread, bool is_selected)
{
    extend(recorder, event, thread);
    if (!is_selected)
        return;
    buffer_truncate(&recorder->scratch, 0);
    pass_event_encode(&recorder->scratch, event);
    SpoolSpan stored = spool_append(recorder->waiting, buffer_text(&recorder->scratch));
    event_queue_add(&recorder->queue, &(Event){.start = event->start,
                                               .end = event->end,
                                               .thread = queue_thread(thread, event->track),
                                               .stored = stored});
}

static void forget_tracks(Sweep *sweep)
{
    while (sweep->tracks.count)
        free(sweep->tracks.items[--sweep->tracks.count].ends.items);
}

static uint32_t new_track_number(Sweep *sweep)
{
    for (uint32_t track = 0; !sweep->tracks.count && track < FIRST_EXTRA_TRACK; track++)
        if (sweep->queue_thread == queue_thread(sweep->recorder->main_thread, track))
            return track;
    return sweep->recorder->current.track_count++;
}

/* The first of its thread's tracks where the event nests. */
static uint32_t track_for(Sweep *sweep, const Event *event)
{
    if (event->thread != sweep->queue_thread)
        forget_tracks(sweep);
    sweep->queue_thread = event->thread;
    for (size_t i = 0;; i++) {
        if (i == sweep->tracks.count)
            VECTOR_PUSH(sweep->tracks, (Track){.number = new_track_number(sweep)});
        Track *track = &sweep->tracks.items[i];
        while (track->ends.count && track->ends.items[track->ends.count - 1] <= event->start)
            track->ends.count--;
        if (!track->ends.count || event->end <= track->ends.items[track->ends.count - 1]) {
            VECTOR_PUSH(track->ends, event->end);
            return track->number;
        }
    }
}

static void store_block(Sweep *sweep)
{
    Recorder *recorder = sweep->recorder;
    if (sweep->block.length)
        VECTOR_PUSH(recorder->current.blocks,
                    spool_append(recorder->log->spool, buffer_text(&sweep->block)));
    buffer_truncate(&sweep->block, 0);
}

static void place_event(const Event *event, void *context)
{
    Sweep *sweep = context;
    char *bytes = buffer_room(&sweep->recorder->scratch, event->stored.length);
    sweep->failed =
        sweep->failed || !spool_read(sweep->recorder->waiting, event->stored, bytes, sweep->error);
    if (sweep->failed)
        return;
    PassEvent placed;
    pass_event_decode(bytes, &placed);
    placed.track = track_for(sweep, event);
    pass_event_encode(&sweep->block, &placed);
    if (sweep->block.length >= BLOCK_SIZE)
        store_block(sweep);
}

bool recorder_finish(Recorder *recorder, Error *error)
{
    if (!recorder->has_events)
        return true;
    Sweep sweep = {.recorder = recorder, .error = error};
    bool ok = spool_check(recorder->waiting, error) &&
              event_queue_drain(&recorder->queue, place_event, &sweep, error) && !sweep.failed;
    store_block(&sweep);
    VECTOR_PUSH(recorder->finished, recorder->current);
    forget_tracks(&sweep);
    free(sweep.tracks.items);
    buffer_release(&sweep.block);
    return ok;
}

void recorder_hand_over(Recorder *recorder, uint32_t source)
{
    for (uint32_t i = 0; i < recorder->finished.count; i++) {
        Recording *recording = &recorder->finished.items[i];
        recording->source = source;
        recording->part = i;
        VECTOR_PUSH(recorder->log->recordings, *recording);
    }
    recorder->finished.count = 0;
}

void recorder_release(Recorder *recorder)
{
    recordings_clear(&recorder->finished);
    free(recorder->finished.items);
    event_queue_release(&recorder->queue);
    spool_free(recorder->waiting);
    map_release(&recorder->selected);
    buffer_release(&recorder->scratch);
}
