#include <stdlib.h>

#include "base/path.h"
#include "read/log.h"

/* What a log that was named calls its reports, so that old.log matches new.log. */
#define ANY_LOG "(log)"

void reports_add(Reports *reports, Log *log, const char *pass, const char *metric, Unit unit,
                 Amount value)
{
    SeriesName name = {.producer = reports->producer, .pass = pass, .metric = metric, .unit = unit};
    VECTOR_PUSH(reports->pending, (Measurement){reader_series(log->reader, &name), value});
}

void reports_announce(Reports *reports, Log *log, Text module, Text file)
{
    Reader *reader = log->reader;
    Buffer path = {0};
    path_relative(&path, file, reader->root);
    ReportName name = {
        .module = reader_name(reader, module.length ? module : path_directory(path.bytes)),
        .file = reader_name(reader, buffer_text(&path)),
    };
    buffer_release(&path);
    /* libtool echoes one compile twice. */
    const ReportName *last = &reports->announced;
    reports->is_out_of_step |=
        last->file && (last->file != name.file || last->module != name.module);
    reports->announced = name;
}

void reports_fail_last(Reports *reports, Log *log)
{
    Reader *reader = log->reader;
    /* A manifest knows how its job ended. */
    if (reader->is_reading_part || !reports->ended.count)
        return;
    Job *job = &reader->jobs.items[reports->ended.items[reports->ended.count - 1].job];
    job->status = JOB_FAILED;
    job->note = reader_name(reader, text_of("the log shows an error"));
}

Job *reports_end_one(Reports *reports, Log *log)
{
    Reader *reader = log->reader;
    Job *job = reader_begin_file_job(reader, reports->producer, reader->file->relative);
    for (size_t i = 0; i < reports->pending.count; i++)
        reader_add(reader, reports->pending.items[i].series, reports->pending.items[i].value);
    /* Not reader_store: whether the selection keeps the job depends on a name it has yet to get. */
    job_store(job, &reader->draft, reader->build->spool, &reader->scratch);
    reader->draft.count = reports->pending.count = 0;

    reports->is_out_of_step |= !reports->announced.file;
    reports->announced.job = reader->jobs.count - 1;
    VECTOR_PUSH(reports->ended, reports->announced);
    reports->announced = (ReportName){0};
    if (reports->is_failing)
        reports_fail_last(reports, log);
    reports->is_failing = false;
    return job;
}

void reports_finish(Reports *reports, Log *log)
{
    Reader *reader = log->reader;
    bool is_any_log = reader->file->is_named && !reader->root && reader->jobs.count > 1;
    for (size_t i = 0; i < reports->ended.count && !reader->is_reading_part; i++) {
        const ReportName *name = &reports->ended.items[i];
        Job *job = &reader->jobs.items[name->job];
        if (!reports->is_out_of_step) {
            job->module = name->module;
            job->file = name->file;
        } else if (is_any_log) {
            job->module = job->file = reader_name(reader, text_of(ANY_LOG));
        }
    }
    free(reports->pending.items);
    free(reports->ended.items);
}
