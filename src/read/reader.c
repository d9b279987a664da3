#include "read/reader.h"

#include <stdlib.h>

#include "base/path.h"

const char *reader_name(Reader *reader, Text name)
{
    return registry_name(reader->build->registry, name);
}

void reader_apply_settings(Reader *reader, Job *job, const char *const settings[SETTING_COUNT])
{
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        if (settings[setting])
            job->settings[setting] = reader_name(reader, text_of(settings[setting]));
}

Job *reader_begin_job(Reader *reader, const char *producer, Text module, Text file)
{
    if (reader->is_reading_part) {
        reader->jobs.items->producer = reader_name(reader, text_of(producer));
        return reader->jobs.items;
    }
    const char *none = reader_name(reader, text_of(""));
    Job job = {
        .producer = reader_name(reader, text_of(producer)),
        .module = reader_name(reader, module),
        .file = reader_name(reader, file),
        .variant = none,
        .note = none,
        .run = reader->file->run->number,
        .ordinal = (uint32_t)reader->jobs.count,
    };
    reader_apply_settings(reader, &job, reader->file->run->marker.settings);
    VECTOR_PUSH(reader->jobs, job);
    return &reader->jobs.items[reader->jobs.count - 1];
}

Job *reader_begin_file_job(Reader *reader, const char *producer, const char *file)
{
    return reader_begin_job(reader, producer, path_directory(file), text_of(file));
}

bool reader_wants(const Reader *reader, const Job *job)
{
    /* Missing work of unknown origin may belong to any module. */
    bool is_general = job->status != JOB_RUN_COMMAND &&
                      (!job_is_compile(job) || (job->status != JOB_OK && !*job->module));
    return is_general ||
           policy_selects_module(registry_policy(reader->build->registry), job->module);
}

/* What a thread remembers of a name, less its entity. */
typedef struct {
    const Measure *measure;
    const Series *series; /* with no entity, made only when it is asked for */
} Known;

static Known *known_name(Reader *reader, const SeriesName *name, const char *stack)
{
    const char *parts[] = {name->producer, name->pass, name->metric, stack};
    const char rules[] = {(char)name->unit, (char)name->merge};
    Buffer *key = &reader->scratch;
    buffer_truncate(key, 0);
    buffer_add(key, MAP_KEY(rules));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *part = parts[i] ? parts[i] : "";
        buffer_add(key, (Text){part, strlen(part) + 1});
    }
    Known *known = map_get(&reader->series_cache, buffer_text(key), sizeof *known);
    if (!known->measure)
        known->measure = registry_measure(reader->build->registry, name);
    return known;
}

const Series *reader_series(Reader *reader, const SeriesName *name)
{
    /* Entities are many, and seldom come twice. */
    bool has_entity = name->entity && *name->entity;
    Known *known = known_name(reader, name, has_entity ? NULL : name->stack);
    if (has_entity)
        return registry_series_of(reader->build->registry, known->measure, name);
    if (!known->series)
        known->series = registry_series_of(reader->build->registry, known->measure, name);
    return known->series;
}

void reader_store(Reader *reader, Job *job)
{
    if (reader_wants(reader, job))
        job_store(job, &reader->draft, reader->build->spool, &reader->scratch);
    reader->draft.count = 0;
}

void reader_release(Reader *reader)
{
    source_release(&reader->source);
    recorder_release(&reader->recorder);
    free(reader->jobs.items);
    free(reader->spans.items);
    free(reader->draft.items);
    free(reader->draft_positions.items);
    map_release(&reader->series_cache);
    buffer_release(&reader->scratch);
}
