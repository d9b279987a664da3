#include "compilers/llvm/trace_profile.h"

#include <stdlib.h>

#include "base/path.h"

#define TOTAL_PREFIX "Total "

/* Clang writes whole microseconds, so an event may be this much longer than it really was. */
enum { RESOLUTION = 1000 };
/* Each call path is spelled out, so nesting costs its square. Real traces stay far below this. */
enum { MOST_PATH_MEBIBYTES = 256 };

struct TraceName {
    Pass pass; /* first, so that a Pass of ours is its TraceName */
    /* For "Total X", X. */
    TraceName *total_of;
    /* For RunPass, whose details are passes: where those are, and the part that no event shows. */
    size_t family_index;
    TraceName *remainder;
    const Series *series[METRIC_COUNT];
    EntityKind entities;
    /* Its detail is the whole translation unit, which the job names already. */
    bool names_unit;
    Subject subject;

    bool is_used, has_total;
    int64_t total_time, total_calls;
};

static const struct {
    const char *name;
    Unit unit;
} metrics[METRIC_COUNT] = {
    [METRIC_TIME] = {"time", UNIT_SECONDS},
    [METRIC_SELF] = {"self", UNIT_SECONDS},
    [METRIC_CALLS] = {"calls", UNIT_COUNT},
};

void trace_profile_clear(TraceProfile *profile, const Reader *reader)
{
    profile->span_offset = 0;
    for (size_t i = 0; i < reader->spans.count; i++)
        if (reader->spans.items[i].end > profile->span_offset)
            profile->span_offset = reader->spans.items[i].end;
    for (size_t i = 0; i < profile->used.count; i++) {
        TraceName *name = profile->used.items[i];
        name->pass.tally = (Tally){0};
        name->is_used = name->has_total = false;
        name->total_time = name->total_calls = 0;
    }
    profile->used.count = profile->span_names.count = 0;
    buffer_truncate(&profile->span_text, 0);
    trace_entities_clear(&profile->entities, reader->root);
    event_queue_clear(&profile->timeline.events);
    profile->is_from_llvm = false;
}

static void name_pass(TraceProfile *profile, TraceName *name, TraceName *family, Text text)
{
    Buffer path = {0};
    if (family)
        buffer_format(&path, "%s/", family->pass.name);
    buffer_add_escaped(&path, text, '/');
    name->pass.name = arena_copy(&profile->names.arena, path.bytes, path.length);
    name->pass.name_length = path.length;
    name->pass.family = family ? &family->pass : NULL;
    name->subject = catalogue_traits(profile->producer, name->pass.name, metrics[METRIC_TIME].name,
                                     UNIT_SECONDS)
                        .subject;
    name->entities.are_paths = name->subject == SUBJECT_HEADER;
    name->pass.waits_for_threads = string_is(name->pass.name, "LTO");
    name->names_unit = string_is(name->pass.name, "OptModule");
    buffer_release(&path);
}

static TraceName *member_named(TraceProfile *profile, TraceName *family, Text text)
{
    TraceName *member = map_get(&profile->members[family->family_index], text, sizeof *member);
    if (!member->pass.name)
        name_pass(profile, member, family, text);
    return member;
}

TraceName *trace_profile_name(TraceProfile *profile, Text text)
{
    static const char *const families[TRACE_FAMILY_COUNT] = {"RunPass", "RunLoopPass"};
    TraceName *name = map_get(&profile->names, text, sizeof *name);
    if (name->pass.name)
        return name;
    name_pass(profile, name, NULL, text);
    size_t prefix = strlen(TOTAL_PREFIX);
    if (text_starts_with(text, TOTAL_PREFIX) &&
        !text_starts_with((Text){text.bytes + prefix, text.length - prefix}, TOTAL_PREFIX))
        name->total_of =
            trace_profile_name(profile, (Text){text.bytes + prefix, text.length - prefix});
    for (size_t i = 0; i < TRACE_FAMILY_COUNT; i++) {
        if (text_is(text, families[i])) {
            name->family_index = i;
            name->remainder = member_named(profile, name, text_of("other"));
        }
    }
    return name;
}

static inline void use(TraceProfile *profile, TraceName *name)
{
    if (!name->is_used) {
        VECTOR_PUSH(profile->used, name);
        profile->is_from_llvm |= string_is(name->pass.name, "ExecuteCompiler");
    }
    name->is_used = true;
}

static SeriesName series_name(const TraceProfile *profile, const TraceName *name,
                              TraceMetric metric)
{
    return (SeriesName){.producer = profile->producer,
                        .pass = name->pass.name,
                        .metric = metrics[metric].name,
                        .unit = metrics[metric].unit};
}

static Tally *entity_tally(TraceProfile *profile, Registry *registry, TraceName *name, Text detail)
{
    if (!detail.length || text_is(detail, "[module]") || name->names_unit)
        return NULL;
    const Measure **measures = name->entities.measures;
    for (TraceMetric metric = 0; metric < METRIC_COUNT && !measures[metric]; metric++) {
        SeriesName described = series_name(profile, name, metric);
        measures[metric] = registry_measure(registry, &described);
    }
    return trace_entities_tally(&profile->entities, &name->entities, detail);
}

static void record(Recorder *recorder, const TraceName *name, const TraceEvent *event,
                   Buffer *detail)
{
    buffer_truncate(detail, 0);
    if (!name->pass.family)
        buffer_add(detail, event->detail);
    PassEvent span = {.kind = EVENT_SPAN,
                      .track = event->is_pair ? TRACK_INCLUDES : TRACK_MAIN,
                      .start = event->start,
                      .end = event->start + event->duration,
                      .name = name->pass.name,
                      .detail = buffer_string(detail),
                      .place = ""};
    recorder_add(recorder, &span, event->thread,
                 recorder_selects(recorder, span.name, metrics[METRIC_TIME].name, UNIT_SECONDS));
}

/* Most traces name the same headers. */
static const char *header_name(TraceProfile *profile, Reader *reader, Text detail)
{
    struct {
        const char *root, *name;
    } *known = map_get(&profile->headers, detail, sizeof *known);
    if (!known->name || known->root != reader->root) {
        path_relative(&profile->text, detail, reader->root);
        known->root = reader->root;
        known->name = reader_name(reader, buffer_text(&profile->text));
    }
    return known->name;
}

static void add_span(TraceProfile *profile, Reader *reader, const TraceEvent *event)
{
    Subject subject = event->name->subject;
    if (!subject || !event->detail.length)
        return;
    const char *name =
        subject == SUBJECT_HEADER ? header_name(profile, reader, event->detail) : NULL;
    if (!name) {
        buffer_add(&profile->span_text, event->detail);
        VECTOR_PUSH(profile->span_names, (Text){NULL, event->detail.length});
    }
    int64_t start = profile->span_offset + event->start;
    VECTOR_PUSH(reader->spans, (Span){start, start + event->duration, name, subject});
}

/* All at once, since threads would spend their time waiting for the registry. */
static void name_spans(TraceProfile *profile, Reader *reader)
{
    size_t count = profile->span_names.count;
    const char *at = profile->span_text.bytes;
    for (size_t i = 0; i < count; at += profile->span_names.items[i++].length)
        profile->span_names.items[i].bytes = at;
    const char **names = memory_zeroed(count, sizeof *names);
    registry_names(reader->build->registry, profile->span_names.items, names, count);
    for (size_t i = reader->spans.count; count;)
        if (!reader->spans.items[--i].name)
            reader->spans.items[i].name = names[--count];
    free(names);
}

void trace_profile_add(TraceProfile *profile, Reader *reader, const TraceEvent *event)
{
    TraceName *name = event->name;
    if (name->total_of) {
        name = name->total_of;
        use(profile, name);
        name->has_total = profile->is_from_llvm = true;
        name->total_time += event->duration;
        name->total_calls += event->count;
        return;
    }
    use(profile, name);
    Tally *entity = NULL;
    if (name->remainder && event->detail.length) {
        name = member_named(profile, name, event->detail);
        use(profile, name);
    } else if (reader->wants_spans) {
        add_span(profile, reader, event);
    } else if (reader->wants_details) {
        entity = entity_tally(profile, reader->build->registry, name, event->detail);
    }
    if (reader->recorder.log)
        record(&reader->recorder, name, event, &profile->text);
    event_queue_add(&profile->timeline.events, &(Event){.start = event->start,
                                                        .end = event->start + event->duration,
                                                        .thread = event->thread,
                                                        .pass = &name->pass,
                                                        .entity = entity});
}

static Amount amount_of(TraceMetric metric, int64_t value)
{
    return metric == METRIC_CALLS ? value * AMOUNT_ONE : value;
}

static void report(const TraceProfile *profile, Reader *reader, TraceName *name, TraceMetric metric,
                   int64_t value)
{
    if (!name->series[metric]) {
        SeriesName described = series_name(profile, name, metric);
        name->series[metric] = registry_series(reader->build->registry, &described);
    }
    reader_add(reader, name->series[metric], amount_of(metric, value));
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static bool wants_stacks(const Reader *reader)
{
    return reader->wants_details && !reader->skips_stacks && !reader->wants_spans;
}

static void report_pass(const TraceProfile *profile, Reader *reader, TraceName *name)
{
    const Tally *seen = &name->pass.tally;
    /* A total includes the events too short to be written, so it is never less than the rest,
     * except through a fault: from clang 19 on, it loses every event that ends while a later one
     * is open, as most Source events do. */
    bool trusts_total =
        name->has_total && name->total_time + RESOLUTION * (seen->calls + 1) >= seen->time;
    int64_t time = trusts_total ? name->total_time : seen->time;
    int64_t calls = trusts_total && name->total_calls > 0 ? name->total_calls
                                                          : larger(name->total_calls, seen->calls);
    report(profile, reader, name, METRIC_TIME, time);
    if (calls)
        report(profile, reader, name, METRIC_CALLS, calls);
    if (seen->calls && !wants_stacks(reader) && (!name->remainder || seen->self))
        report(profile, reader, name, METRIC_SELF, seen->self);
    if (name->remainder && name->has_total) {
        report(profile, reader, name->remainder, METRIC_TIME, larger(time - seen->time, 0));
        report(profile, reader, name->remainder, METRIC_CALLS, larger(calls - seen->calls, 0));
    }
}

static void set_stack(Buffer *stack, const Frame *frame)
{
    /* Paths can be deep, so not by recursion: the names are gathered leaf first. */
    VECTOR(const char *) names = {0};
    for (; frame; frame = frame->caller)
        VECTOR_PUSH(names, frame->pass->name);
    buffer_truncate(stack, 0);
    while (names.count) {
        buffer_add_escaped(stack, text_of(names.items[--names.count]), ';');
        buffer_add_string(stack, names.count ? ";" : "");
    }
    free(names.items);
}

static void report_details(TraceProfile *profile, Reader *reader)
{
    for (size_t i = 0; i < profile->timeline.frames.count; i++) {
        Frame *frame = profile->timeline.frames.items[i];
        const TraceName *name = (const TraceName *)frame->pass;
        if (name->remainder && !frame->self)
            continue;
        if (!frame->series) {
            set_stack(&profile->text, frame);
            SeriesName described = series_name(profile, name, METRIC_SELF);
            described.stack = buffer_string(&profile->text);
            frame->series = registry_series(reader->build->registry, &described);
        }
        reader_add(reader, frame->series, frame->self);
    }
    trace_entities_report(&profile->entities, reader);
}

static bool check_paths(const Timeline *timeline, Reader *reader)
{
    size_t total = 0;
    for (size_t i = 0; i < timeline->frames.count; i++)
        if ((total += timeline->frames.items[i]->path_length) >> 20 >= MOST_PATH_MEBIBYTES)
            return FAIL(&reader->error, "%s: its call paths come to more than %d MiB",
                        reader->source.name, MOST_PATH_MEBIBYTES);
    return true;
}

bool trace_profile_report(TraceProfile *profile, Reader *reader)
{
    name_spans(profile, reader);
    if (!timeline_sweep(&profile->timeline, wants_stacks(reader), &reader->error))
        return FAIL(&reader->error, "%s: %s", reader->source.name, reader->error.text);
    if (!check_paths(&profile->timeline, reader))
        return false;
    for (size_t i = 0; i < profile->used.count; i++)
        report_pass(profile, reader, profile->used.items[i]);
    if (reader->wants_details)
        report_details(profile, reader);
    return true;
}

void trace_profile_release(TraceProfile *profile)
{
    trace_entities_release(&profile->entities);
    map_release(&profile->names);
    map_release(&profile->headers);
    for (size_t i = 0; i < TRACE_FAMILY_COUNT; i++)
        map_release(&profile->members[i]);
    free(profile->used.items);
    free(profile->span_names.items);
    buffer_release(&profile->span_text);
    timeline_release(&profile->timeline);
    buffer_release(&profile->text);
}
