#include "write/chrome_trace.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/map.h"

static const char *const peak_track_names[PEAK_COUNT] = {
    [PEAK_RESIDENT] = "memory: peak RSS of running jobs",
    [PEAK_HEAP] = "memory: peak malloc of running jobs",
};

typedef struct {
    FILE *out;
    const Schedule *schedule;
    const Round *round;
    const Booking *booking;
    /* Viewers order threads by id, so each lane has a range of ids for its tracks. */
    size_t first_thread, tracks_per_lane;
    Map named_threads;
    /* The counters that the booking has readings of. */
    VECTOR(const char *) counters;
    Map counter_names;
    JobFacts facts;
    Buffer text, block;
    bool has_events;
    size_t outside_count;
    const Job *outside_example;
} Writer;

/* Nearly every name needs no escape, and a trace has millions. */
static void put_text(FILE *out, const char *before, const char *string)
{
    const char *at = string;
    while (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\')
        at++;
    fputs(before, out);
    if (*at)
        json_put_string(out, string);
    else
        fprintf(out, "\"%s\"", string);
}

static void put_microseconds(FILE *out, const char *before, Amount nanoseconds)
{
    fputs(before, out);
    json_put_amount(out, nanoseconds * (AMOUNT_ONE / 1000));
}

/* Leaves the event open. */
static void begin_event(Writer *writer, char phase, const char *name, size_t thread, Amount time)
{
    fprintf(writer->out, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%zu", writer->has_events ? "," : "",
            phase, writer->round->run, thread);
    put_microseconds(writer->out, ",\"ts\":", time - writer->schedule->start);
    put_text(writer->out, ",\"name\":", name);
    writer->has_events = true;
}

/* `kind` is "process" or "thread". Its name is in the writer's text. */
static void put_label(Writer *writer, const char *kind, size_t thread, size_t position)
{
    char name[sizeof "process_sort_index"];
    snprintf(name, sizeof name, "%s_name", kind);
    begin_event(writer, 'M', name, thread, writer->schedule->start);
    put_text(writer->out, ",\"args\":{\"name\":", writer->text.bytes);
    fputs("}}", writer->out);
    snprintf(name, sizeof name, "%s_sort_index", kind);
    begin_event(writer, 'M', name, thread, writer->schedule->start);
    fprintf(writer->out, ",\"args\":{\"sort_index\":%zu}}", position);
}

/* Names the thread when it is first used. */
static size_t thread_for(Writer *writer, size_t track)
{
    size_t lane = writer->booking->lane;
    size_t thread = writer->first_thread + lane * writer->tracks_per_lane + track;
    bool *is_named = map_get(&writer->named_threads, MAP_KEY(thread), sizeof *is_named);
    if (*is_named)
        return thread;
    *is_named = true;
    buffer_truncate(&writer->text, 0);
    buffer_format(&writer->text, "lane %zu", lane + 1);
    if (track == TRACK_INCLUDES)
        buffer_add_string(&writer->text, " includes");
    else if (track != TRACK_MAIN)
        buffer_format(&writer->text, " extra %zu", track - TRACK_INCLUDES);
    put_label(writer, "thread", thread, thread);
    return thread;
}

static void put_counter(Writer *writer, const char *name, Amount time, Amount bytes)
{
    begin_event(writer, 'C', name, writer->first_thread, time);
    fprintf(writer->out, ",\"args\":{\"bytes\":%s}}", amount_format(bytes).text);
}

/* Writes those of the pairs whose value is not empty, and leaves "args" open. Gives what must
 * precede another member. */
static const char *begin_arguments(FILE *out, const char *const (*pairs)[2], size_t count)
{
    const char *separator = "";
    fputs(",\"args\":{", out);
    for (size_t i = 0; i < count; i++) {
        if (pairs[i][1] && *pairs[i][1]) {
            fprintf(out, "%s\"%s\":", separator, pairs[i][0]);
            put_text(out, "", pairs[i][1]);
            separator = ",";
        }
    }
    return separator;
}

static void set_job_name(Buffer *name, const Job *job)
{
    Text file = text_of(job->file);
    bool shows_module =
        text_starts_with(file, job->module) && job->file[strlen(job->module)] == '/';
    buffer_truncate(name, 0);
    if (!shows_module && *job->module && !string_is(job->module, "."))
        buffer_format(name, "%s: ", job->module);
    buffer_add(name, file);
    if (job->status == JOB_FAILED)
        buffer_add_string(name, " (failed)");
}

static bool put_job(Writer *writer, Error *error)
{
    const Booking *booking = writer->booking;
    const Job *job = booking->job;
    const char *const pairs[][2] = {{"module", job->module},
                                    {"file", job->file},
                                    {"variant", job->variant},
                                    {"producer", job->producer},
                                    {"compiler", job->settings[SETTING_COMPILER]},
                                    {"status", job_status_names[job->status]},
                                    {"note", job->note}};
    if (!job_facts_fetch(&writer->facts, writer->schedule->build, job, error))
        return false;
    size_t thread = thread_for(writer, TRACK_MAIN);
    set_job_name(&writer->text, job);
    begin_event(writer, 'X', buffer_string(&writer->text), thread, booking->start);
    put_microseconds(writer->out, ",\"cat\":\"job\",\"dur\":", booking->end - booking->start);
    const char *separator = begin_arguments(writer->out, pairs, COUNT_OF(pairs));
    for (size_t i = 0; i < writer->facts.totals.count; i++, separator = ",") {
        const Measurement *total = &writer->facts.totals.items[i];
        const Measure *measure = total->series->measure;
        buffer_truncate(&writer->text, 0);
        buffer_format(&writer->text, "%s %s (%s)", measure->pass, measure->metric,
                      unit_name(measure->unit));
        put_text(writer->out, separator, writer->text.bytes);
        fprintf(writer->out, ":%s", amount_format(total->value).text);
    }
    fputs("}}", writer->out);
    return true;
}

static void put_reading(Writer *writer, const PassEvent *event, Amount time)
{
    buffer_truncate(&writer->text, 0);
    buffer_format(&writer->text, "lane %zu %s", writer->booking->lane + 1, event->name);
    const char *name = map_intern(&writer->counter_names, buffer_text(&writer->text));
    size_t i = 0;
    while (i < writer->counters.count && writer->counters.items[i] != name)
        i++;
    if (i == writer->counters.count)
        VECTOR_PUSH(writer->counters, name);
    put_counter(writer, name, time, event->value * AMOUNT_ONE);
}

static void put_pass(Writer *writer, const Recording *recording, const PassEvent *event,
                     size_t first_track)
{
    const char *const pairs[][2] = {{"detail", event->detail},
                                    {"range", event->place},
                                    {"clock", recording->is_cpu_time ? "cpu" : ""}};
    Amount start = recording_offset(recording) + event->start;
    Amount end = recording_offset(recording) + event->end;
    if (start < writer->booking->start || end > writer->booking->end) {
        if (!writer->outside_count++)
            writer->outside_example = writer->booking->job;
        return;
    }
    if (event->kind == EVENT_READING) {
        put_reading(writer, event, start);
        return;
    }
    size_t thread = thread_for(writer, first_track + event->track);
    begin_event(writer, event->kind == EVENT_SPAN ? 'X' : 'i', event->name, thread, start);
    if (event->kind == EVENT_SPAN)
        put_microseconds(writer->out, ",\"cat\":\"pass\",\"dur\":", end - start);
    else
        fputs(",\"cat\":\"pass\",\"s\":\"t\"", writer->out);
    begin_arguments(writer->out, pairs, COUNT_OF(pairs));
    fputs("}}", writer->out);
}

/* Recordings share a job's tracks, unless they were made at the same time. */
static size_t first_track_of(const Booking *booking, const Recording *recording)
{
    size_t earlier_tracks = 0;
    bool overlaps = false;
    for (const Recording *other = booking->recordings; other < recording; other++) {
        Amount shift = recording_offset(other) - recording_offset(recording);
        overlaps |= other->start + shift < recording->end && recording->start < other->end + shift;
        earlier_tracks += other->track_count;
    }
    return overlaps ? earlier_tracks : 0;
}

static bool put_recording(Writer *writer, const Recording *recording, Error *error)
{
    size_t first_track = first_track_of(writer->booking, recording);
    for (size_t i = 0; recording->began && i < recording->blocks.count; i++) {
        SpoolSpan span = recording->blocks.items[i];
        char *block = buffer_room(&writer->block, span.length);
        if (!spool_read(writer->schedule->log->spool, span, block, error))
            return false;
        for (const char *at = block; at < block + span.length;) {
            PassEvent event;
            at = pass_event_decode(at, &event);
            put_pass(writer, recording, &event, first_track);
        }
    }
    return true;
}

static bool put_booking(Writer *writer, const Booking *booking, Error *error)
{
    writer->booking = booking;
    bool ok = !booking->is_job || put_job(writer, error);
    for (size_t i = 0; ok && i < booking->recording_count; i++)
        ok = put_recording(writer, &booking->recordings[i], error);
    /* Its memory ends with the process. */
    while (booking->is_job && writer->counters.count)
        put_counter(writer, writer->counters.items[--writer->counters.count], booking->end, 0);
    writer->counters.count = 0;
    return ok;
}

static size_t tracks_per_lane(const Round *round)
{
    size_t most = 1;
    for (size_t i = 0; i < round->booking_count; i++) {
        size_t tracks = 0;
        for (size_t j = 0; j < round->bookings[i].recording_count; j++)
            tracks += round->bookings[i].recordings[j].track_count;
        most = tracks > most ? tracks : most;
    }
    return most;
}

static bool put_round(Writer *writer, const Round *round, Error *error)
{
    writer->round = round;
    writer->tracks_per_lane = tracks_per_lane(round);
    buffer_truncate(&writer->text, 0);
    buffer_format(&writer->text, *round->state ? "repetition %u (%s)" : "repetition %u%s",
                  round->run, round->state);
    put_label(writer, "process", writer->first_thread, round->run);
    for (PeakKind kind = 0; kind < PEAK_COUNT; kind++)
        for (size_t i = 0; round->has_peaks[kind] && i < round->levels.count; i++)
            put_counter(writer, peak_track_names[kind], round->levels.items[i].time,
                        round->levels.items[i].peaks[kind]);
    bool ok = true;
    for (size_t i = 0; ok && i < round->booking_count && !ferror(writer->out); i++)
        ok = put_booking(writer, &round->bookings[i], error);
    writer->first_thread += round->lane_count * writer->tracks_per_lane;
    return ok;
}

bool chrome_trace_write(FILE *out, const Schedule *schedule, Error *error)
{
    /* A thread with its process's id would be taken for the main one. */
    Writer writer = {.out = out,
                     .schedule = schedule,
                     .first_thread = schedule->rounds.items[schedule->rounds.count - 1].run + 1};
    /* With "traceEvents" first, a trace left in a build's directory would be read as clang's. */
    put_microseconds(out, "{\"displayTimeUnit\":\"ms\",\"beginningOfTime\":", schedule->start);
    fputs(",\"traceEvents\":[", out);
    bool ok = spool_check(schedule->log->spool, error);
    for (size_t i = 0; ok && i < schedule->rounds.count; i++)
        ok = put_round(&writer, &schedule->rounds.items[i], error);
    if (ok)
        fputs("\n]}\n", out);
    if (writer.outside_count)
        message_print("warning: left out %zu event%s whose clock runs outside the job's own start "
                      "and end (%s)",
                      writer.outside_count, text_plural(writer.outside_count),
                      writer.outside_example->file);
    map_release(&writer.named_threads);
    map_release(&writer.counter_names);
    free(writer.counters.items);
    job_facts_release(&writer.facts);
    buffer_release(&writer.text);
    buffer_release(&writer.block);
    return ok;
}
