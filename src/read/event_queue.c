#include "read/event_queue.h"

#include <stdlib.h>

enum { WINDOW_SIZE = 256 };

typedef struct SpooledBatch {
    SpoolSpan unread;
    size_t position; /* among the batches, in the file */
    Event *window;
    size_t next, count;
} SpooledBatch;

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
static void sort_events(Event *events, Event *spare, size_t count)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_events(events, spare, half);
    sort_events(events + half, spare, count - half);
    size_t out = half;
    while (out && opens_before(&events[half], &events[out - 1]))
        out--;
    size_t displaced = half - out;
    memcpy(spare, events + out, displaced * sizeof *events);
    for (size_t left = 0, right = half; left < displaced;)
        events[out++] = right < count && opens_before(&events[right], &spare[left])
                            ? events[right++]
                            : spare[left++];
}

static void sort_batch(EventQueue *queue)
{
    VECTOR_RESERVE(queue->spare, queue->batch.count / 2);
    sort_events(queue->batch.items, queue->spare.items, queue->batch.count);
}

static void spool_batch(EventQueue *queue)
{
    sort_batch(queue);
    queue->spool = queue->spool ? queue->spool : spool_new();
    Text bytes = {(const char *)queue->batch.items, queue->batch.count * sizeof(Event)};
    SpooledBatch batch = {spool_append(queue->spool, bytes), queue->spooled.count,
                          memory_zeroed(WINDOW_SIZE, sizeof(Event)), 0, 0};
    VECTOR_PUSH(queue->spooled, batch);
    queue->batch.count = 0;
}

void event_queue_add(EventQueue *queue, const Event *event)
{
    if (queue->batch.count == EVENT_BATCH_SIZE)
        spool_batch(queue);
    VECTOR_PUSH(queue->batch, *event);
}

/* Leaves `count` at 0 when the batch is used up. */
static bool refill(const EventQueue *queue, SpooledBatch *batch, Error *error)
{
    SpoolSpan span = batch->unread;
    if (span.length > WINDOW_SIZE * sizeof(Event))
        span.length = WINDOW_SIZE * sizeof(Event);
    batch->unread = (SpoolSpan){span.offset + span.length, batch->unread.length - span.length};
    batch->next = 0;
    batch->count = span.length / sizeof(Event);
    return !span.length || spool_read(queue->spool, span, batch->window, error);
}

static bool goes_before(const SpooledBatch *a, const SpooledBatch *b)
{
    if (!a->count || !b->count)
        return a->count;
    const Event *first = &a->window[a->next];
    const Event *second = &b->window[b->next];
    return a->position > b->position ? opens_before(first, second) : !opens_before(second, first);
}

/* Moves a batch to its place among those after it, which are in order. */
static void sink(EventQueue *queue, size_t index)
{
    SpooledBatch *batches = queue->spooled.items;
    for (; index + 1 < queue->spooled.count && goes_before(&batches[index + 1], &batches[index]);
         index++) {
        SpooledBatch moved = batches[index];
        batches[index] = batches[index + 1];
        batches[index + 1] = moved;
    }
}

static bool merge_batches(EventQueue *queue, EventVisitor *visit, void *context, Error *error)
{
    for (size_t i = queue->spooled.count; i--;) {
        if (!refill(queue, &queue->spooled.items[i], error))
            return false;
        sink(queue, i);
    }
    for (SpooledBatch *first = queue->spooled.items; first->count; sink(queue, 0)) {
        visit(&first->window[first->next++], context);
        if (first->next == first->count && !refill(queue, first, error))
            return false;
    }
    return true;
}

bool event_queue_drain(EventQueue *queue, EventVisitor *visit, void *context, Error *error)
{
    if (queue->spool) {
        spool_batch(queue);
        return spool_check(queue->spool, error) && merge_batches(queue, visit, context, error);
    }
    sort_batch(queue);
    for (size_t i = 0; i < queue->batch.count; i++)
        visit(&queue->batch.items[i], context);
    return true;
}

void event_queue_clear(EventQueue *queue)
{
    while (queue->spooled.count)
        free(queue->spooled.items[--queue->spooled.count].window);
    spool_free(queue->spool);
    queue->spool = NULL;
    queue->batch.count = 0;
}

void event_queue_release(EventQueue *queue)
{
    event_queue_clear(queue);
    free(queue->batch.items);
    free(queue->spare.items);
    free(queue->spooled.items);
}
