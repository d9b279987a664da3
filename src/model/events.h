/* When each pass of a job ran, where its compiler recorded that. The events wait in a spool. */
#ifndef MODEL_EVENTS_H
#define MODEL_EVENTS_H

#include "base/spool.h"
#include "model/registry.h"

typedef enum {
    EVENT_SPAN,
    /* It began, and its end was not recorded. */
    EVENT_MARK,
    /* A reading of a counter of bytes. */
    EVENT_READING,
} EventKind;

/* The spans of one track nest. Any further tracks hold other threads, and what overlaps. */
enum { TRACK_MAIN, TRACK_INCLUDES, FIRST_EXTRA_TRACK };

typedef struct {
    EventKind kind;
    uint32_t track;
    /* Nanoseconds on the recording's clock. */
    int64_t start, end;
    int64_t value; /* of a reading */
    /* What it worked on, and where in the source that is. "" is none. */
    const char *name, *detail, *place;
} PassEvent;

/* The events of one file, in the order that they open on each track. */
typedef struct {
    /* Its job's `source`, and its place among that job's recordings. */
    uint32_t source, part;
    /* Its job is only a name for it: the real one came from another file. */
    bool is_companion;
    /* The clock is the process's CPU time, which stands still while the process waits. */
    bool is_cpu_time;
    /* When the clock showed `origin`, in microseconds since 1970; 0 if unknown. */
    int64_t began;
    int64_t origin;
    /* From the first event to the last, selected or not. */
    int64_t start, end;
    uint32_t track_count;
    VECTOR(SpoolSpan) blocks;
} Recording;

typedef VECTOR(Recording) Recordings;

typedef struct {
    /* Its policy says which passes are kept. */
    Registry *selection;
    Spool *spool;
    Recordings recordings;
} EventLog;

void event_log_init(EventLog *log, Registry *selection);
void event_log_release(EventLog *log);
/* Fails if there were events, and --select-stat kept none. */
bool event_log_check_selection(const EventLog *log, Error *error);
void recordings_clear(Recordings *recordings);

void pass_event_encode(Buffer *block, const PassEvent *event);
/* Gives where the next one begins. The strings point into the block. */
const char *pass_event_decode(const char *at, PassEvent *event);

#endif
