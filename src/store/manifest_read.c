#include "store/manifest_read.h"

#include "base/path.h"
#include "model/manifest.h"
#include "model/stored.h"
#include "store/formats.h"

static bool identify(Reader *reader)
{
    return !reader->is_reading_part && string_is(path_base_name(reader->file->path), JOB_MANIFEST);
}

static Job *begin_job(Reader *reader, const Manifest *manifest)
{
    Buffer name = {0};
    manifest_relative(&name, manifest->file, reader->root);
    Job *job = reader_begin_job(reader, manifest->producer, manifest_module(manifest, name.bytes),
                                buffer_text(&name));
    manifest_relative(&name, manifest->variant ? manifest->variant : "", reader->root);
    job->variant = reader_name(reader, buffer_text(&name));
    job->start = manifest->start;
    reader_apply_settings(reader, job, manifest->settings);
    buffer_release(&name);
    return job;
}

bool manifest_has_part(const char *name)
{
    return !string_is(name, JOB_MANIFEST) && !string_ends_with(name, KEPT_INPUT_SUFFIX);
}

/* READ_NOT_STATS if none of them holds any. */
static ReadResult read_parts(Reader *reader)
{
    Parts parts;
    ReadResult result = reader->parts->list(reader->file, manifest_has_part, &parts, &reader->error)
                            ? READ_NOT_STATS
                            : READ_DAMAGED;
    for (size_t i = 0; result != READ_DAMAGED && i < parts.files.count; i++) {
        ReadResult own = reader->parts->read(reader, &parts.files.items[i]);
        result = own == READ_NOT_STATS ? result : own;
    }
    parts_release(&parts);
    return result;
}

static void set_status(Reader *reader, Job *job, JobStatus status, const char *note)
{
    job->status = status;
    job->note = reader_name(reader, text_of(note));
}

static const char *describe_failure(const Reader *reader, const Manifest *manifest, Arena *arena)
{
    if (!manifest->error)
        return arena_format(arena, "exit status %d", manifest->exit_status);
    /* It begins with a path, as a rule. */
    Buffer text = {0};
    manifest_relative(&text, manifest->error, reader->root);
    const char *note = arena_copy(arena, text.bytes, text.length);
    buffer_release(&text);
    return note;
}

static ReadResult read_job(Reader *reader, const Manifest *manifest, Arena *arena)
{
    Job *job = begin_job(reader, manifest);
    if (manifest->left_out || !manifest->has_ended) {
        set_status(reader, job, JOB_SKIPPED,
                   manifest->left_out ? manifest->left_out : "it was killed, or never ended");
        return READ_DONE;
    }
    if (!reader_wants(reader, job))
        return READ_DONE;

    /* What a compiler leaves when it fails may be cut short. */
    const Job named = *job;
    ReadResult parts = manifest->exit_status ? READ_NOT_STATS : read_parts(reader);
    job->run = named.run;
    job->variant = named.variant;
    job->start = named.start;
    /* A reader knows only the clock that its compiler reads when left alone. */
    if (manifest->settings[SETTING_CLOCK])
        job->settings[SETTING_CLOCK] = named.settings[SETTING_CLOCK];
    if (parts == READ_DAMAGED)
        return READ_DAMAGED;
    if (manifest->exit_status)
        set_status(reader, job, JOB_FAILED, describe_failure(reader, manifest, arena));
    else if (parts == READ_NOT_STATS && manifest->owes_stats)
        set_status(reader, job, JOB_NO_STATS, manifest->note ? manifest->note : "");

    for (JobMetric metric = 0; metric < JOB_METRIC_COUNT; metric++) {
        SeriesName name = {.producer = job->producer,
                           .pass = JOB_PASS,
                           .metric = job_metrics[metric].name,
                           .unit = job_metrics[metric].unit};
        if (manifest->metrics[metric] != AMOUNT_ABSENT)
            reader_add(reader, reader_series(reader, &name), manifest->metrics[metric]);
    }
    reader_store(reader, job);
    return READ_DONE;
}

static ReadResult read_file(Reader *reader)
{
    Manifest manifest;
    Arena arena = {0};
    ReadResult result = manifest_read_source(&reader->source, &manifest, &arena, &reader->error)
                            ? read_job(reader, &manifest, &arena)
                            : READ_DAMAGED;
    manifest_release(&manifest);
    arena_release(&arena);
    return result;
}

const Format manifest_format = {
    .description = "a wrapped compile's " JOB_MANIFEST,
    .state_size = 1,
    .identify = identify,
    .read = read_file,
};
