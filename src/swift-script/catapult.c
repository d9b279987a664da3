/* --catapult: an event for each job. */
#include <stdlib.h>

#include "base/json.h"
#include "base/output.h"
#include "store/counter_key.h"
#include "swift-script/directory.h"

/* These match a job's variant, and the key of its timer. */
#define TARGET "([^-]+)-([^-]*)-([^-]+)"
#define VARIANT "^(\\w+)-()" TARGET "$"
#define JOB_TIMER "^time\\.swift-(\\w+)\\.[^-]+-([^-]+)-" TARGET "\\.wall$"
enum { FIELD_KIND, FIELD_INPUT, FIELD_TRIPLE, FIELD_OUTPUT, FIELD_OPTIMISATION, FIELD_COUNT };

typedef struct {
    const char *module;
    Text fields[FIELD_COUNT];
    int64_t start;
    Amount duration; /* absent if the job has no timer */
    size_t ordinal;
} Event;

typedef struct {
    VECTOR(Event) events;
    Pattern *variant, *job_timer;
} Trace;

/* The wrapper gives a job its own names, and only its timer still has the compiler's. */
static bool add_event(Trace *trace, const Job *job, const Measurements *measurements, Error *error)
{
    Event event = {job->module, .start = job->start, AMOUNT_ABSENT, trace->events.count};
    const char *timer = "";
    bool is_wrapped = false;
    for (size_t i = 0; i < measurements->count; i++) {
        const Measurement *measurement = &measurements->items[i];
        is_wrapped |= !*measurement_key(measurement);
        if (measurement_is_duration(measurement)) {
            timer = measurement_key(measurement);
            event.duration = measurement->value;
        }
    }
    if (!is_wrapped &&
        pattern_capture(trace->variant, text_of(job->variant), event.fields, FIELD_COUNT))
        event.fields[FIELD_INPUT] = text_of(job->file);
    else if (!pattern_capture(trace->job_timer, text_of(timer), event.fields, FIELD_COUNT))
        return true;
    VECTOR_PUSH(trace->events, event);
    return event.duration == AMOUNT_ABSENT ||
           amount_magnitude(event.duration) / MICROSECOND <= INT64_MAX ||
           FAIL(error, "%s: %s: %s is too large for a trace", job->module, job->file, timer);
}

static bool add_directory(Trace *trace, const Request *request, size_t index, Error *error)
{
    Directory directory;
    bool ok = directory_load(&directory, request, directory_at(request, index), error);
    for (size_t i = 0; ok && i < directory.build.jobs.count; i++) {
        const Job *job = &directory.build.jobs.items[i];
        ok = directory_fetch(&directory, job, error);
        if (ok && job_is_compile(job) && job->status != JOB_SKIPPED)
            ok = add_event(trace, job, &directory.measurements, error);
    }
    directory_release(&directory);
    return ok;
}

static int event_order(const void *left, const void *right)
{
    const Event *a = left;
    const Event *b = right;
    return a->start == b->start ? ORDER(a->ordinal, b->ordinal) : ORDER(a->start, b->start);
}

static json_t *field_text(Text field)
{
    Buffer copy = {0};
    buffer_add(&copy, field);
    json_t *text = json_text(copy.bytes);
    buffer_release(&copy);
    return text;
}

/* A job with no timer is an instant, since its length is not known. */
static json_t *object_of(const Event *event, size_t index)
{
    bool is_timed = event->duration != AMOUNT_ABSENT;
    json_t *arguments = json_array();
    for (int field = FIELD_INPUT; field < FIELD_COUNT; field++)
        json_array_append_new(arguments, field_text(event->fields[field]));
    return json_pack("{so so ss sI si sI so* so}", "name", json_text(event->module), "cat",
                     field_text(event->fields[FIELD_KIND]), "ph", is_timed ? "X" : "i", "pid",
                     (json_int_t)index, "tid", 1, "ts", (json_int_t)event->start, "dur",
                     is_timed ? json_integer((json_int_t)(event->duration / MICROSECOND)) : NULL,
                     "args", arguments);
}

static bool write_trace(Trace *trace, const char *path, Error *error)
{
    Output output;
    if (!output_open(&output, path, error))
        return false;
    VECTOR_SORT(trace->events, event_order);
    for (size_t i = 0; i < trace->events.count; i++) {
        json_t *object = memory_check(object_of(&trace->events.items[i], i));
        fputs(i ? ", " : "[", output.stream);
        json_dumpf(object, output.stream, JSON_ENSURE_ASCII);
        json_decref(object);
    }
    fputc(']', output.stream);
    return output_commit(&output, error);
}

int mode_catapult(const Request *request, Error *error)
{
    Trace trace = {.variant = pattern_new_builtin(VARIANT),
                   .job_timer = pattern_new_builtin(JOB_TIMER)};
    bool ok = true;
    for (size_t i = 0; ok && i < request->directories.count; i++)
        ok = add_directory(&trace, request, i, error);
    ok = ok && (trace.events.count || FAIL(error, "no stats found in the selected modules")) &&
         write_trace(&trace, request->output, error);
    free(trace.events.items);
    pattern_free(trace.variant);
    pattern_free(trace.job_timer);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}
