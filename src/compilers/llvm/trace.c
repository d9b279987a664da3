#include "compilers/llvm/trace.h"

#include <stdlib.h>

#include "base/scanner.h"
#include "compilers/llvm/trace_profile.h"

enum { MICROSECOND_DECIMALS = 3 };
/* In nanoseconds, 73 years: two of them still fit in 64 bits. */
#define LARGEST_NUMBER ((int64_t)1 << 61)
#define NOT_GIVEN INT64_MIN

/* A "b" event that waits for its "e". */
typedef struct {
    TraceEvent event;
    size_t detail_offset;
} Begun;

struct TraceState {
    TraceProfile profile;
    Scanner scanner;
    Buffer detail;
    VECTOR(Begun) begun;
    Buffer begun_details;
    /* All durations together, which bounds every sum that is made of them. */
    int64_t time_seen;
    /* The first thing that is wrong if this is LLVM's trace, and may be right in another's. */
    bool is_odd;
    Error oddity;
};

static void note_oddity(TraceState *state, const char *problem)
{
    if (!state->is_odd && !state->scanner.failed)
        source_error(state->scanner.source, state->scanner.at, problem, &state->oddity);
    state->is_odd = true;
}

static int64_t read_any_number(TraceState *state, int decimals)
{
    Scanner *scanner = &state->scanner;
    Amount number = 0;
    char first = scanner_peek(scanner);
    if (first != '-' && (first < '0' || first > '9')) {
        note_oddity(state, "expected a number");
        scanner_skip(scanner);
        return NOT_GIVEN;
    }
    scanner_number(scanner, decimals, &number);
    if (number > -LARGEST_NUMBER && number < LARGEST_NUMBER)
        return (int64_t)number;
    note_oddity(state, "a number is too large");
    return NOT_GIVEN;
}

/* `decimals` is 0 or MICROSECOND_DECIMALS. */
static inline int64_t read_number(TraceState *state, int decimals)
{
    Scanner *scanner = &state->scanner;
    const char *first = scanner->at;
    uint64_t number;
    if (scanner_whole_number(scanner, &number) && number < LARGEST_NUMBER / 1000)
        return (int64_t)number * (decimals ? 1000 : 1);
    scanner->at = first;
    return read_any_number(state, decimals);
}

static inline bool read_string(TraceState *state, Text *string)
{
    Scanner *scanner = &state->scanner;
    if (*scanner->at == '"' || scanner_peek(scanner) == '"')
        return scanner_string(scanner, string);
    note_oddity(state, "expected a string");
    scanner_skip(scanner);
    return false;
}

static inline void read_detail(TraceState *state, TraceEvent *event)
{
    Text value;
    if (!read_string(state, &value))
        return;
    /* Where the event ends here, nothing more is read before it is used. */
    if (memcmp(state->scanner.at, "}}", 2) != 0) {
        buffer_truncate(&state->detail, 0);
        buffer_add(&state->detail, value);
        value = buffer_text(&state->detail);
    }
    event->detail = value;
}

static inline void read_arguments(TraceState *state, TraceEvent *event)
{
    Scanner *scanner = &state->scanner;
    if (*scanner->at != '{' && scanner_peek(scanner) != '{') {
        scanner_skip(scanner);
        return;
    }
    scanner_enter(scanner, '{');
    if (SCANNER_TAKES_KEY(scanner, "detail"))
        read_detail(state, event);
    for (Text key; scanner_key(scanner, &key);) {
        if (text_is(key, "count"))
            event->count = read_number(state, 0);
        else if (text_is(key, "detail"))
            read_detail(state, event);
        else
            scanner_skip(scanner);
    }
}

static inline void read_phase(TraceState *state, char *phase)
{
    Text value;
    if (read_string(state, &value) && value.length == 1)
        *phase = value.bytes[0];
}

static inline void read_name(TraceState *state, TraceEvent *event)
{
    Text value;
    if (read_string(state, &value))
        event->name = trace_profile_name(&state->profile, value);
}

/* As many members as come in clang's order. "ph" and "ts" changed places in clang 19. */
static inline void read_usual_members(TraceState *state, TraceEvent *event, char *phase)
{
    Scanner *scanner = &state->scanner;
    if (SCANNER_TAKES_KEY(scanner, "pid"))
        scanner_skip(scanner);
    if (SCANNER_TAKES_KEY(scanner, "tid"))
        event->thread = read_number(state, 0);
    if (SCANNER_TAKES_KEY(scanner, "ph"))
        read_phase(state, phase);
    if (SCANNER_TAKES_KEY(scanner, "ts"))
        event->start = read_number(state, MICROSECOND_DECIMALS);
    if (SCANNER_TAKES_KEY(scanner, "ph"))
        read_phase(state, phase);
    if (SCANNER_TAKES_KEY(scanner, "dur"))
        event->duration = read_number(state, MICROSECOND_DECIMALS);
    if (SCANNER_TAKES_KEY(scanner, "name"))
        read_name(state, event);
    if (SCANNER_TAKES_KEY(scanner, "args"))
        read_arguments(state, event);
}

/* Gives the event's phase, or 0 if it has none. */
static char read_event(TraceState *state, TraceEvent *event)
{
    Scanner *scanner = &state->scanner;
    char phase = '\0';
    *event = (TraceEvent){.detail = text_of(""), .start = NOT_GIVEN, .duration = NOT_GIVEN};
    scanner_enter(scanner, '{');
    read_usual_members(state, event, &phase);
    for (Text key; scanner_key(scanner, &key);) {
        if (text_is(key, "tid"))
            event->thread = read_number(state, 0);
        else if (text_is(key, "ts"))
            event->start = read_number(state, MICROSECOND_DECIMALS);
        else if (text_is(key, "dur"))
            event->duration = read_number(state, MICROSECOND_DECIMALS);
        else if (text_is(key, "ph"))
            read_phase(state, &phase);
        else if (text_is(key, "name"))
            read_name(state, event);
        else if (text_is(key, "args"))
            read_arguments(state, event);
        else
            scanner_skip(scanner);
    }
    return phase;
}

static void add_complete(TraceState *state, Reader *reader, const TraceEvent *event)
{
    if (event->duration < 0 || event->count < 0)
        note_oddity(state, "an event has no duration, or a negative one");
    else if (event->duration > LARGEST_NUMBER - state->time_seen ||
             event->count > LARGEST_NUMBER - state->time_seen - event->duration)
        note_oddity(state, "the events are too long to add up");
    else {
        state->time_seen += event->duration + event->count;
        trace_profile_add(&state->profile, reader, event);
    }
}

static void begin_event(TraceState *state, const TraceEvent *event)
{
    VECTOR_PUSH(state->begun, (Begun){*event, state->begun_details.length});
    buffer_add(&state->begun_details, event->detail);
}

/* Every pair has the id 0, so an end belongs to the latest beginning. */
static void end_event(TraceState *state, Reader *reader, const TraceEvent *end)
{
    Begun *begun = state->begun.count ? &state->begun.items[state->begun.count - 1] : NULL;
    if (!begun || begun->event.name != end->name || begun->event.thread != end->thread) {
        note_oddity(state, "an event ends that never began");
        return;
    }
    begun->event.detail.bytes = buffer_string(&state->begun_details) + begun->detail_offset;
    begun->event.duration = end->start - begun->event.start;
    begun->event.is_pair = true;
    add_complete(state, reader, &begun->event);
    buffer_truncate(&state->begun_details, begun->detail_offset);
    state->begun.count--;
}

static void read_events(TraceState *state, Reader *reader)
{
    Scanner *scanner = &state->scanner;
    scanner_enter(scanner, '[');
    while (scanner_item(scanner)) {
        TraceEvent event;
        char phase = read_event(state, &event);
        bool is_timed = phase == 'X' || phase == 'b' || phase == 'e';
        if (!phase || (is_timed && (!event.name || event.start == NOT_GIVEN)))
            note_oddity(state, "an event lacks its \"ph\", \"name\" or \"ts\"");
        else if (phase == 'X')
            add_complete(state, reader, &event);
        else if (phase == 'b')
            begin_event(state, &event);
        else if (phase == 'e')
            end_event(state, reader, &event);
    }
    if (state->begun.count)
        note_oddity(state, "an event begins and never ends");
}

static bool read_document(TraceState *state, Reader *reader, Job *job)
{
    Scanner *scanner = &state->scanner;
    job->start = 0;
    scanner_init(scanner, &reader->source, &reader->error);
    scanner_enter(scanner, '{');
    for (Text key; scanner_key(scanner, &key);) {
        if (text_is(key, "traceEvents"))
            read_events(state, reader);
        else if (text_is(key, "beginningOfTime"))
            job->start = read_number(state, 0);
        else
            scanner_skip(scanner);
    }
    job->start = job->start > 0 ? job->start : 0;
    bool ok = scanner_finish(scanner);
    scanner_release(scanner);
    return ok;
}

TraceState *trace_new(const char *producer)
{
    TraceState *state = memory_zeroed(1, sizeof *state);
    state->profile.producer = producer;
    return state;
}

ReadResult trace_read(TraceState *state, Reader *reader)
{
    Job *job = reader_begin_file_job(reader, state->profile.producer, reader->file->relative);
    if (!reader_wants(reader, job))
        return READ_DONE;
    trace_profile_clear(&state->profile, reader);
    buffer_truncate(&state->begun_details, 0);
    state->begun.count = 0;
    state->time_seen = 0;
    state->is_odd = false;
    if (reader->recorder.log)
        recorder_begin(&reader->recorder);

    size_t earlier_spans = reader->spans.count;
    if (!read_document(state, reader, job))
        return READ_DAMAGED;
    if (!state->profile.is_from_llvm && !reader->file->is_named) {
        reader->spans.count = earlier_spans;
        return READ_NOT_STATS;
    }
    if (state->is_odd) {
        reader->error = state->oddity;
        return READ_DAMAGED;
    }
    reader->recorder.current.began = job->start;
    if (!trace_profile_report(&state->profile, reader) ||
        !recorder_finish(&reader->recorder, &reader->error))
        return READ_DAMAGED;
    reader_store(reader, job);
    if (reader->spans.count)
        job->spans = spool_append(reader->build->spool, (Text){(const char *)reader->spans.items,
                                                               reader->spans.count * sizeof(Span)});
    return READ_DONE;
}

void trace_free(TraceState *state)
{
    if (!state)
        return;
    trace_profile_release(&state->profile);
    buffer_release(&state->detail);
    buffer_release(&state->begun_details);
    free(state->begun.items);
    free(state);
}

static const TraitRule trace_table[] = {
    {"time", "ExecuteCompiler", .traits.root_rank = 1},
    {"time", "ExecuteLinker", .traits.root_rank = 1},
    {"calls", .traits.direction = DIRECTION_NEUTRAL},
    {"self", .traits.flags = TRAIT_APPROXIMATE},
    {"calls", "Source", .traits.flags = TRAIT_APPROXIMATE},
    {.pass = "Run*Pass/*", .traits.flags = TRAIT_APPROXIMATE},
    {.pass = "Frontend", .traits.stage = STAGE_FRONT_END},
    {.pass = "Backend", .traits.stage = STAGE_BACK_END},
    {.pass = "LTO", .traits.stage = STAGE_BACK_END},
    {.pass = "Source", .traits.subject = SUBJECT_HEADER},
    {.pass = "InstantiateClass", .traits.subject = SUBJECT_TEMPLATE},
    {.pass = "InstantiateFunction", .traits.subject = SUBJECT_TEMPLATE},
    {.pass = "OptFunction", .traits.subject = SUBJECT_FUNCTION},
};
const TraitRules trace_rules = TRAIT_RULES(trace_table);
