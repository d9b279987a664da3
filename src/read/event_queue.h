/* A trace's events, taken in the file's order and given back in the order that they open.
 * Memory is bounded: a long trace is sorted in batches, which wait in a spool. */
#ifndef READ_EVENT_QUEUE_H
#define READ_EVENT_QUEUE_H

#include "base/spool.h"

enum { EVENT_BATCH_SIZE = 128 * 1024 };

/* Times are in nanoseconds. */
typedef struct {
    int64_t start, end;
    int64_t thread;
    union {
        struct {
            struct Pass *pass;
            struct Tally *entity; /* or NULL */
        };
        SpoolSpan stored; /* for a recorder */
    };
} Event;

/* Zeroed is empty. Its storage is reused from trace to trace. */
typedef struct {
    VECTOR(Event) batch, spare;
    Spool *spool;
    VECTOR(struct SpooledBatch) spooled;
} EventQueue;

typedef void EventVisitor(const Event *event, void *context);

void event_queue_add(EventQueue *queue, const Event *event);
/* Visits every event, thread by thread. Fails only if the spool does. */
bool event_queue_drain(EventQueue *queue, EventVisitor *visit, void *context, Error *error);
void event_queue_clear(EventQueue *queue);
void event_queue_release(EventQueue *queue);

#endif
