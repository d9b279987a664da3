/* The trace-*.csv of Swift's -trace-stats-events. It has a row for each counter that changed at
 * each entry to or exit from a pass, so it lacks the passes that changed none, and gives no totals.
 */
#include <stdlib.h>

#include "base/lines.h"
#include "base/path.h"
#include "compilers/swift/swift.h"
#include "read/reader.h"

#define FILE_NAME \
    "^trace-(\\d{1,18})-swift-(\\w+)-([^-]+)-([^-]+)-([^-]+-[^-]*-[^-]+)-\\d+(?:-.*)?\\.csv$"
enum { NAME_START, NAME_KIND, NAME_MODULE, NAME_INPUT, NAME_TARGET, NAME_FIELD_COUNT };

#define HEADER \
    "Time,Live,IsEntry,EventName,CounterName,CounterDelta,CounterValue,EntityName,EntityRange"
/* Not CSV: quotes in a name are not escaped. The last quoted comma ends it. The line's end is
 * looked at first, or one that was cut would be searched over and over. */
#define ROW                                                                                     \
    "^(?=.*\"\\z)((\\d{1,15}),(\\d{1,15}),\"(entry|exit)\",\"(.*?)\"),\"([\\w.]+)\",-?\\d+,(-?" \
    "\\d{1,18}),"                                                                               \
    "(\"(.*)\",\"(.*)\")\\z"
enum {
    ROW_EVENT,
    ROW_TIME,
    ROW_LIVE,
    ROW_SIDE,
    ROW_NAME,
    ROW_COUNTER,
    ROW_VALUE,
    ROW_SUBJECT,
    ROW_ENTITY,
    ROW_RANGE,
    ROW_FIELD_COUNT
};

enum { NANOSECONDS_PER_TICK = 1000 };
/* Each exit looks through the entries of one tick. */
enum { MOST_ENTRIES_IN_A_TICK = 10000 };

/* An entry that waits for its exit. */
typedef struct {
    int64_t time;
    size_t offset; /* of its event, in `entered_events` */
} Entered;

typedef struct {
    Pattern *file_name, *row;
    Text name[NAME_FIELD_COUNT];
    VECTOR(Entered) entered;
    Buffer entered_events;
    /* What the rows of one entry or exit have in common, for this row and the one before. */
    Buffer boundary, last_boundary;
    Buffer pass, entity, range, counter;
} SwiftTrace;

static bool identify(Reader *reader)
{
    SwiftTrace *state = reader->state;
    const char *name = path_base_name(reader->file->path);
    if (!(reader->recorder.log || reader->file->is_named) || !string_starts_with(name, "trace-"))
        return false;
    if (!state->file_name) {
        state->file_name = pattern_new_builtin(FILE_NAME);
        state->row = pattern_new_builtin(ROW);
    }
    return pattern_capture(state->file_name, text_of(name), state->name, NAME_FIELD_COUNT);
}

static const char *set_text(Buffer *buffer, const char *prefix, Text text)
{
    buffer_truncate(buffer, 0);
    buffer_add_string(buffer, prefix);
    buffer_add(buffer, text);
    return buffer->bytes;
}

static int64_t number_of(Text digits)
{
    return strtoll(digits.bytes, NULL, 10);
}

static void add_pass(Recorder *recorder, const PassEvent *event)
{
    recorder_add(recorder, event, 0, recorder_selects(recorder, event->name, "time", UNIT_SECONDS));
}

static PassEvent entered_event(const SwiftTrace *state, size_t index)
{
    PassEvent event;
    pass_event_decode(state->entered_events.bytes + state->entered.items[index].offset, &event);
    return event;
}

/* Forgets the entries from `first` on. Those from `first_unpaired` on have no exit. */
static void close_entries(SwiftTrace *state, Recorder *recorder, size_t first,
                          size_t first_unpaired)
{
    if (first == state->entered.count)
        return;
    for (size_t i = first_unpaired; i < state->entered.count; i++) {
        PassEvent mark = entered_event(state, i);
        add_pass(recorder, &mark);
    }
    buffer_truncate(&state->entered_events, state->entered.items[first].offset);
    state->entered.count = first;
}

static bool is_same_work(const PassEvent *a, const PassEvent *b)
{
    return string_is(a->name, b->name) && string_is(a->detail, b->detail) &&
           string_is(a->place, b->place);
}

/* An exit says how long its pass ran, so it needs no entry. If it has one, that is the first since
 * the pass began, though others may share that very microsecond. */
static void leave(SwiftTrace *state, Recorder *recorder, const PassEvent *span)
{
    const Entered *entered = state->entered.items;
    size_t first = state->entered.count;
    while (first && entered[first - 1].time >= span->start)
        first--;
    bool is_paired = false;
    for (; first < state->entered.count; first++) {
        PassEvent entry = entered_event(state, first);
        is_paired = is_same_work(&entry, span);
        if (is_paired || entry.start > span->start)
            break;
    }
    close_entries(state, recorder, first, first + is_paired);
    add_pass(recorder, span);
}

static void cross_boundary(SwiftTrace *state, Recorder *recorder, const Text *row, int64_t time)
{
    /* Named as the stats file names its timer. */
    PassEvent event = {.kind = EVENT_MARK,
                       .start = time,
                       .end = time,
                       .name = set_text(&state->pass, "swift.", row[ROW_NAME]),
                       .detail = set_text(&state->entity, "", row[ROW_ENTITY]),
                       .place = set_text(&state->range, "", row[ROW_RANGE])};
    if (text_is(row[ROW_SIDE], "entry")) {
        VECTOR_PUSH(state->entered, (Entered){time, state->entered_events.length});
        pass_event_encode(&state->entered_events, &event);
    } else {
        event.kind = EVENT_SPAN;
        event.start -= number_of(row[ROW_LIVE]) * NANOSECONDS_PER_TICK;
        leave(state, recorder, &event);
    }
}

static void add_reading(SwiftTrace *state, Recorder *recorder, const Text *row, int64_t time)
{
    const char *counter = set_text(&state->counter, "", row[ROW_COUNTER]);
    if (!string_is(counter, "Frontend.MaxMallocUsage") &&
        !string_is(counter, "AST.NumASTBytesAllocated"))
        return;
    PassEvent reading = {EVENT_READING, TRACK_MAIN, time, time, number_of(row[ROW_VALUE]),
                         counter,       "",         ""};
    recorder_add(recorder, &reading, 0, recorder_selects(recorder, counter, "bytes", UNIT_BYTES));
}

static void read_row(SwiftTrace *state, Recorder *recorder, const Text *row)
{
    int64_t time = number_of(row[ROW_TIME]) * NANOSECONDS_PER_TICK;
    Buffer last = state->boundary;
    state->boundary = state->last_boundary;
    state->last_boundary = last;
    set_text(&state->boundary, "", row[ROW_EVENT]);
    buffer_add(&state->boundary, row[ROW_SUBJECT]);
    if (!string_is(state->boundary.bytes, buffer_string(&last)))
        cross_boundary(state, recorder, row, time);
    add_reading(state, recorder, row, time);
}

static bool is_crowded(const SwiftTrace *state)
{
    size_t count = state->entered.count;
    return count > MOST_ENTRIES_IN_A_TICK &&
           state->entered.items[count - 1 - MOST_ENTRIES_IN_A_TICK].time ==
               state->entered.items[count - 1].time;
}

static bool read_rows(SwiftTrace *state, Reader *reader)
{
    Lines lines;
    lines_init(&lines, &reader->source, &reader->error);
    for (Text line, row[ROW_FIELD_COUNT]; lines_next(&lines, &line);) {
        if (lines.number == 1 && !text_is(line, HEADER))
            lines_fail(&lines, "expected the header that Swift writes, " HEADER);
        else if (lines.number == 1 || !line.length)
            continue;
        else if (!lines_refuse_nul(&lines))
            break;
        else if (!pattern_capture(state->row, line, row, ROW_FIELD_COUNT))
            lines_fail(&lines, "%s",
                       lines.has_ended ? "not a row as Swift writes it" : "the file is cut short");
        else if (number_of(row[ROW_LIVE]) > number_of(row[ROW_TIME]))
            lines_fail(&lines, "a pass began before its process: Live exceeds Time");
        else
            read_row(state, &reader->recorder, row);
        if (is_crowded(state))
            lines_fail(&lines, "more than 10,000 passes that began in one microsecond are open");
    }
    close_entries(state, &reader->recorder, 0, 0);
    bool is_empty = !lines.number;
    return lines_finish(&lines) &&
           (!is_empty || FAIL(&reader->error, "%s:1: it is empty", reader->source.name));
}

/* The job has the names that its stats file gives, by which the two are paired. */
static Job *begin_job(SwiftTrace *state, Reader *reader)
{
    const Text *name = state->name;
    Job *job = reader_begin_job(reader, PRODUCER_SWIFT, name[NAME_MODULE], name[NAME_INPUT]);
    set_text(&state->pass, "", name[NAME_KIND]);
    buffer_format(&state->pass, "-%.*s", (int)name[NAME_TARGET].length, name[NAME_TARGET].bytes);
    job->variant = reader_name(reader, buffer_text(&state->pass));
    job->start = number_of(name[NAME_START]);
    return job;
}

static ReadResult read_file(Reader *reader)
{
    SwiftTrace *state = reader->state;
    Recorder *recorder = &reader->recorder;
    if (!recorder->log) {
        error_format(&reader->error,
                     "%s: Swift's trace lacks every pass that changed no counter, so it gives no "
                     "totals; name its directory, or draw it with stats-export --format trace",
                     reader->source.name);
        return READ_UNSUITED;
    }
    Job *job = begin_job(state, reader);
    if (!reader_wants(reader, job))
        return READ_DONE;
    recorder_begin(recorder);
    buffer_truncate(&state->boundary, 0);
    if (!read_rows(state, reader))
        return READ_DAMAGED;
    /* The name's time is the one point on the wall clock, and the first event came no earlier. */
    Recording *recording = &recorder->current;
    recording->is_companion = !reader->is_reading_part;
    recording->is_cpu_time = true;
    recording->began = job->start;
    recording->origin = recording->start;
    if (recording->is_companion && !recorder->has_events)
        reader->jobs.count = 0;
    return recorder_finish(recorder, &reader->error) ? READ_DONE : READ_DAMAGED;
}

static void release(void *untyped)
{
    SwiftTrace *state = untyped;
    Buffer *buffers[] = {&state->entered_events, &state->boundary, &state->last_boundary,
                         &state->pass,           &state->entity,   &state->range,
                         &state->counter};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    pattern_free(state->file_name);
    pattern_free(state->row);
    free(state->entered.items);
}

const Format swift_trace_format = {
    .description = "Swift's trace-*.csv",
    .state_size = sizeof(SwiftTrace),
    .identify = identify,
    .read = read_file,
    .release = release,
};
