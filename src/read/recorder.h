/* Keeps a file's events for an event log: taken in any order, sorted, and put on tracks where they
 * nest. Memory is bounded. */
#ifndef READ_RECORDER_H
#define READ_RECORDER_H

#include "base/map.h"
#include "model/events.h"
#include "read/event_queue.h"

/* Zeroed, with a log, is ready. One thread's, reused from file to file. */
typedef struct {
    EventLog *log;
    /* Those of the input file being read, its parts included. */
    Recordings finished;

    Recording current;
    bool has_events;
    /* The thread of the longest event is the main one. */
    int64_t main_thread, longest;
    EventQueue queue;
    Spool *waiting;
    Map selected;
    Buffer scratch;
} Recorder;

void recorder_begin(Recorder *recorder);
/* Whether the selection keeps a pass's events or a counter's readings. */
bool recorder_selects(Recorder *recorder, const char *pass, const char *metric, Unit unit);
/* The event's track is TRACK_MAIN or TRACK_INCLUDES, of its thread. One that is not selected counts
 * only toward the recording's extent. */
void recorder_add(Recorder *recorder, const PassEvent *event, int64_t thread, bool is_selected);
/* Adds `current` to `finished`, if it has events. Fails only if a spool does. */
bool recorder_finish(Recorder *recorder, Error *error);
/* Moves the recordings to the log, as those of a file's first job. The caller holds a lock. */
void recorder_hand_over(Recorder *recorder, uint32_t source);
void recorder_release(Recorder *recorder);

#endif
