#include "model/events.h"

#include <stdlib.h>

/* An event is stored as its numbers, and then its strings with their terminators. */
#define NUMBERS_SIZE offsetof(PassEvent, name)

void event_log_init(EventLog *log, Registry *selection)
{
    *log = (EventLog){.selection = selection, .spool = spool_new()};
}

void recordings_clear(Recordings *recordings)
{
    while (recordings->count)
        free(recordings->items[--recordings->count].blocks.items);
}

void event_log_release(EventLog *log)
{
    recordings_clear(&log->recordings);
    free(log->recordings.items);
    spool_free(log->spool);
}

bool event_log_check_selection(const EventLog *log, Error *error)
{
    bool has_events = !log->recordings.count || !registry_policy(log->selection)->selected.count;
    for (size_t i = 0; i < log->recordings.count; i++)
        has_events |= log->recordings.items[i].blocks.count > 0;
    return has_events || FAIL(error, "the selection matches no pass that has events");
}

void pass_event_encode(Buffer *block, const PassEvent *event)
{
    const char *strings[] = {event->name, event->detail, event->place};
    buffer_add(block, (Text){(const char *)event, NUMBERS_SIZE});
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        buffer_add(block, (Text){strings[i], strlen(strings[i]) + 1});
}

const char *pass_event_decode(const char *at, PassEvent *event)
{
    const char **strings[] = {&event->name, &event->detail, &event->place};
    memcpy(event, at, NUMBERS_SIZE);
    at += NUMBERS_SIZE;
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        *strings[i] = at;
        at += strlen(at) + 1;
    }
    return at;
}
