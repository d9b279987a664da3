/* What `perf script` prints: a line for each sample, and with call graphs its frames below it. */
#include <stdlib.h>

#include "compilers/perf/event.h"
#include "compilers/perf/perf.h"
#include "read/pattern_cache.h"
#include "read/profile.h"

#define RECORDING_MAGIC "PERFILE2"

/* Any field may have been left out with -F. Without the time, a number that stands alone is the
 * thread, since it could not be told from the period. */
#define THREAD "-?\\d+(?:/-?\\d+)? +"
#define CPU "(?:\\[\\d+\\] +)?"
#define SAMPLE                                                              \
    "^ *+(?:(.{1,64}?) +)??"                                                \
    "(?|(?:" THREAD ")?" CPU "\\d+\\.\\d+: +(?:(\\d{1,19}) +)?|" THREAD CPU \
    "(\\d{1,19}) +)([A-Za-z]\\S*):(?: +(.*))?$"
/* It is tried second, since a program's name could swallow the thread before a period. */
#define BARE_SAMPLE "^ *+(.{1,64}?) +" THREAD CPU "()([A-Za-z]\\S*):(?: +(.*))?$"
enum { FIELD_PROGRAM, FIELD_PERIOD, FIELD_EVENT, FIELD_REST, FIELD_COUNT };
/* An event names four metrics of every symbol that it samples. */
enum { LONGEST_EVENT = 1024 };

typedef struct {
    const char *name; /* with its modifiers */
    bool has_period;
    Profile profile;
} SampledEvent;

typedef struct {
    Reader *reader;
    Lines lines;
    VECTOR(SampledEvent *) events;
    Map events_by_name, names_by_metric;
    /* Of the sample that is being read; NULL between samples. */
    Profile *profile;
    Amount cost;
    bool has_objects;
    Buffer text;
    Arena arena;
} Script;

typedef struct {
    Text symbol, object;
} PerfFrame;

static Text between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

/* Where "+0x1f" begins, if that comes just before `end`; otherwise `end`. */
static const char *offset_before(const char *start, const char *end)
{
    const char *at = end;
    while (at > start && strchr("0123456789abcdef", at[-1]))
        at--;
    return at < end && at - start > 3 && memcmp(at - 3, "+0x", 3) == 0 ? at - 3 : end;
}

/* Where " (OBJECT)" begins, or `end`. A symbol may hold spaces and brackets, and so may a path. */
static const char *object_start(const char *start, const char *end)
{
    if (end[-1] != ')')
        return end;
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), " (", 2)); at++)
        if (at[2] == '/' || offset_before(start, at) != at ||
            text_is(between(start, at), "[unknown]"))
            return at;
    const char *open = memrchr(start, '(', (size_t)(end - start));
    bool is_object = open && open > start && open[-1] == ' ' &&
                     (open[1] == '[' || text_is(between(open, end), "(inlined)"));
    return is_object ? open - 1 : end;
}

/* Reads "ADDRESS SYMBOL+0xOFFSET (OBJECT)", of which the last two may be absent. */
static bool parse_frame(Text line, PerfFrame *frame)
{
    line = text_trimmed(line);
    size_t digits = strspn(line.bytes, "0123456789abcdef");
    if (!digits || digits + 1 >= line.length || line.bytes[digits] != ' ')
        return false;
    const char *start = line.bytes + digits + 1;
    const char *end = line.bytes + line.length;
    const char *split = object_start(start, end);
    frame->symbol = text_trimmed(between(start, offset_before(start, split)));
    frame->object = split < end ? between(split + 2, end - 1) : text_of("");
    return true;
}

static bool is_side_event(Text line)
{
    return memmem(line.bytes, line.length, " PERF_RECORD_", 13) ||
           text_starts_with(line, "PERF_RECORD_");
}

static bool capture_sample(PatternCache *patterns, Text line, Text fields[FIELD_COUNT])
{
    return cached_capture(patterns, SAMPLE, line, fields, FIELD_COUNT) ||
           cached_capture(patterns, BARE_SAMPLE, line, fields, FIELD_COUNT);
}

static bool has_opening_sample(PatternCache *patterns, Source *source)
{
    /* With --header, comments come first. */
    if (string_starts_with(source->bytes, "# ========"))
        source_fill(source, SOURCE_CAPACITY);
    Text rest = source_window(source);
    Text line = perf_next_line(&rest);
    Text fields[FIELD_COUNT];
    PerfFrame frame;
    /* In a baseline or in JSON, that could be part of a name. */
    const char *side_event = memmem(line.bytes, line.length, ": PERF_RECORD_", 14);
    if (side_event && !memchr(line.bytes, '"', (size_t)(side_event - line.bytes)))
        return true;
    if (!capture_sample(patterns, line, fields))
        return false;
    Text next = perf_next_line(&rest);
    if (fields[FIELD_REST].length && parse_frame(fields[FIELD_REST], &frame))
        return fields[FIELD_PERIOD].length || frame.object.length;
    return (fields[FIELD_PERIOD].length && !fields[FIELD_REST].length) ||
           (next.length && strchr(" \t", *next.bytes) && parse_frame(next, &frame));
}

static bool identify(Reader *reader)
{
    return !reader->is_reading_part &&
           (string_ends_with(reader->file->path, "/" PERF_SCRIPT_FILE) ||
            (reader->file->is_named && string_starts_with(reader->source.bytes, RECORDING_MAGIC)) ||
            has_opening_sample(reader->state, &reader->source));
}

/* Code with no name is told apart by its file, except where that is named after a process. */
static void push_frame(Script *script, const PerfFrame *frame)
{
    Text name = frame->symbol;
    script->has_objects |= frame->object.length > 0;
    if (text_is(name, "[unknown]") && frame->object.length) {
        const char *slash = memrchr(frame->object.bytes, '/', frame->object.length);
        name =
            slash ? between(slash + 1, frame->object.bytes + frame->object.length) : frame->object;
        if (slash && (text_starts_with(name, "perf-") || text_starts_with(name, "jitted-")))
            name = text_of("[jit]");
        buffer_truncate(&script->text, 0);
        buffer_format(&script->text, text_starts_with(name, "[") ? "%.*s" : "[%.*s]",
                      (int)name.length, name.bytes);
        name = buffer_text(&script->text);
    }
    profile_push_frame(script->profile, name);
}

static void end_sample(Script *script)
{
    if (!script->profile)
        return;
    if (!script->profile->frames.count)
        profile_push_frame(script->profile, text_of("[unknown]"));
    profile_reverse_frames(script->profile);
    profile_end_stack(script->profile, script->reader, script->cost, AMOUNT_ONE);
    script->profile = NULL;
}

static Profile *profile_of(Script *script, Text event, bool has_period)
{
    SampledEvent *added = map_get(&script->events_by_name, event, sizeof *added);
    if (added->name && added->has_period != has_period)
        lines_fail(&script->lines,
                   "only some samples of %.80s have a period, so they cannot be added",
                   added->name);
    if (added->name)
        return &added->profile;
    Text base = perf_event_base(event);
    bool is_clock = text_is(base, "cpu-clock") || text_is(base, "task-clock");
    *added = (SampledEvent){
        arena_copy(&script->arena, event.bytes, event.length),
        has_period,
        {.producer = PRODUCER_PERF,
         .metric = is_clock ? "time" : arena_copy(&script->arena, base.bytes, base.length),
         .unit = is_clock && has_period ? UNIT_SECONDS : UNIT_COUNT}};
    const char **earlier =
        map_get(&script->names_by_metric, text_of(added->profile.metric), sizeof *earlier);
    if (*earlier)
        lines_fail(&script->lines,
                   "the events %s and %s would be added up; separate them with `perf script "
                   "--per-event-dump`",
                   *earlier, added->name);
    if (event.length > LONGEST_EVENT)
        lines_fail(&script->lines, "an event's name is longer than %d bytes", LONGEST_EVENT);
    if (script->events.count == PERF_MOST_EVENTS)
        lines_fail(&script->lines, PERF_TOO_MANY_EVENTS);
    *earlier = added->name;
    VECTOR_PUSH(script->events, added);
    return &added->profile;
}

static void begin_sample(Script *script, const Text *fields)
{
    end_sample(script);
    Text period = fields[FIELD_PERIOD];
    Profile *profile = script->profile = profile_of(script, fields[FIELD_EVENT], period.length);
    script->cost = AMOUNT_ONE;
    /* A clock's period is in nanoseconds, as an Amount is. */
    if (period.length)
        amount_scan(period.bytes, profile->unit == UNIT_SECONDS ? 0 : AMOUNT_DECIMALS,
                    &script->cost);
    if (script->reader->wants_details && fields[FIELD_PROGRAM].length) {
        buffer_truncate(&script->text, 0);
        buffer_add(&script->text, fields[FIELD_PROGRAM]);
        profile_add_figure(profile, script->reader, profile->metric, profile->unit,
                           script->text.bytes, script->cost);
    }
    PerfFrame frame;
    if (fields[FIELD_REST].length && parse_frame(fields[FIELD_REST], &frame))
        push_frame(script, &frame);
}

/* With -F +srcline, a frame is followed by its place in the source. */
static bool is_source_line(Text line)
{
    return text_starts_with(line, "  ") && line.bytes[2] != ' ' && strpbrk(line.bytes, ":[");
}

static void read_line(Script *script, Text line)
{
    Text fields[FIELD_COUNT];
    PerfFrame frame;
    bool is_indented = *line.bytes == '\t' || *line.bytes == ' ';
    Text trimmed = text_trimmed(line);
    if (perf_is_remark(line) || (*line.bytes != '\t' && is_side_event(line)))
        end_sample(script);
    else if (!script->lines.has_ended && script->has_objects &&
             trimmed.bytes[trimmed.length - 1] != ')')
        lines_fail(&script->lines, "cut short in the middle of a line");
    else if (*line.bytes != '\t' && capture_sample(script->reader->state, line, fields))
        begin_sample(script, fields);
    else if (script->profile && is_indented && parse_frame(line, &frame))
        push_frame(script, &frame);
    else if (!script->profile || !is_source_line(line))
        lines_fail(&script->lines,
                   "expected a sample or a frame as `perf script` prints them, found '%.60s'",
                   trimmed.bytes);
}

static ReadResult read_file(Reader *reader)
{
    if (string_starts_with(reader->source.bytes, RECORDING_MAGIC)) {
        error_format(&reader->error,
                     "%s:1: this is perf's own recording; give what `perf script` prints",
                     reader->source.name);
        return READ_UNSUITED;
    }
    Script script = {.reader = reader};
    Job *job = profile_begin_job(reader, PRODUCER_PERF);
    lines_init(&script.lines, &reader->source, &reader->error);
    for (Text line; profile_next_line(&script.lines, &line);)
        read_line(&script, line);
    end_sample(&script);
    if (!script.events.count)
        lines_fail(&script.lines, "no data: it holds no samples");
    bool ok = lines_finish(&script.lines);
    for (size_t i = 0; i < script.events.count; i++) {
        if (ok)
            profile_report(&script.events.items[i]->profile, reader);
        profile_release(&script.events.items[i]->profile);
    }
    if (ok)
        reader_store(reader, job);
    free(script.events.items);
    map_release(&script.events_by_name);
    map_release(&script.names_by_metric);
    buffer_release(&script.text);
    arena_release(&script.arena);
    return ok ? READ_DONE : READ_DAMAGED;
}

const Format perf_script_format = {
    .description = "the text of `perf script`",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
