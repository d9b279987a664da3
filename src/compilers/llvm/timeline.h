/* Turns a trace's events into inclusive time, self time and calls. Times are in nanoseconds. */
#ifndef COMPILERS_LLVM_TIMELINE_H
#define COMPILERS_LLVM_TIMELINE_H

#include "base/map.h"
#include "read/event_queue.h"

/* What the events of one name add up to in one trace. Zeroed is none. */
typedef struct Tally {
    /* An event inside another of the same tally adds nothing to these. */
    int64_t time, calls;
    int64_t self;
    int64_t covered_until;
    uint32_t thread; /* whose events `covered_until` speaks of, from 1 */
} Tally;

typedef struct Pass {
    const char *name;
    size_t name_length;
    /* RunPass, for each backend pass: it gets their time and calls too, but no self time. */
    struct Pass *family;
    struct Frame *last_frame; /* most often the next one too */
    /* It hands its work to other threads, whose time is then not its own. */
    bool waits_for_threads;
    Tally tally;
} Pass;

/* A call path, and the time spent with exactly that path open. */
typedef struct Frame {
    const struct Frame *caller;
    Pass *pass;
    int64_t self;
    size_t path_length; /* about that of its passes' names, joined */
    bool is_used;
    const void *series; /* the caller's, kept from sweep to sweep */
} Frame;

/* Zeroed is empty. Its storage is reused from trace to trace. */
typedef struct {
    EventQueue events;
    VECTOR(Frame *) frames; /* those of the last sweep, callers first */

    VECTOR(struct OpenEvent) open;
    int64_t covered; /* on the thread that is being swept */
    Map frame_index;
} Timeline;

/* Adds the events to their tallies, and to frames if `wants_frames`. Each instant is self time of
 * the event that began last among those open, so self times add up to the time covered, even
 * where events overlap without nesting. */
bool timeline_sweep(Timeline *timeline, bool wants_frames, Error *error);
void timeline_release(Timeline *timeline);

#endif
