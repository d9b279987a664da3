#include "wrap/own_stats.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "load/load.h"
#include "model/profile.h"

static OwnProducer *find(const OwnStats *stats, const char *producer)
{
    for (size_t i = 0; i < stats->producers.count; i++)
        if (string_is(stats->producers.items[i].producer, producer))
            return &stats->producers.items[i];
    return NULL;
}

/* By the clock that read most. */
static Amount time_of(const Build *build, const Job *job)
{
    Measurements measurements = {0};
    Buffer scratch = {0};
    Error error;
    Amount time = 0;
    job_fetch(job, build->spool, build->registry, &measurements, &scratch, &error);
    for (size_t i = 0; i < measurements.count; i++) {
        const Measure *measure = measurements.items[i].series->measure;
        if (measure->unit == UNIT_SECONDS && measure->traits.root_rank)
            time = merge_values(MERGE_MAX, time, measurements.items[i].value);
    }
    free(measurements.items);
    buffer_release(&scratch);
    return time;
}

static void add_job(OwnStats *stats, const Build *build, const Job *job)
{
    const char *producer = producer_compiler(job->producer);
    if (!find(stats, producer))
        VECTOR_PUSH(stats->producers,
                    (OwnProducer){.producer = arena_format(&stats->arena, "%s", producer)});
    OwnProducer *own = find(stats, producer);
    own->time = merge_values(MERGE_SUM, own->time, time_of(build, job));
}

bool own_stats_read(OwnStats *stats, const char *directory)
{
    Policy policy = {0};
    Registry *registry = registry_new(&policy);
    Build build;
    Error error;
    bool has_stats = false;
    build_init(&build, registry);
    build_load(&build, &(Inputs){.paths = &directory, .count = 1},
               &(LoadOptions){.threads = parallel_cores(), .keeps_going = true}, &error);
    for (const Job *job = build.jobs.items; job < build.jobs.items + build.jobs.count; job++) {
        has_stats |= job_is_compile(job);
        if (!job->settings[SETTING_COMPILER] && !producer_is_profiler(job->producer))
            add_job(stats, &build, job);
    }
    build_release(&build);
    registry_free(registry);
    return has_stats;
}

bool own_stats_replace(OwnStats *stats, const char *producer)
{
    OwnProducer *own = producer_has(producer, WRITES_INTO_JOB) ? NULL : find(stats, producer);
    if (own)
        own->is_caught = true;
    return own;
}

Amount own_stats_uncaught_time(const OwnStats *stats)
{
    Amount time = 0;
    for (size_t i = 0; i < stats->producers.count; i++)
        if (!stats->producers.items[i].is_caught)
            time = merge_values(MERGE_SUM, time, stats->producers.items[i].time);
    return time;
}

void own_stats_release(OwnStats *stats)
{
    free(stats->producers.items);
    arena_release(&stats->arena);
}
