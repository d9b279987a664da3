#include "swift-script/directory.h"

#include <stdlib.h>

#include "cli/tool.h"
#include "compilers/swift/swift.h"
#include "store/counter_key.h"

static void keep_swift_jobs(Jobs *jobs)
{
    size_t kept = 0;
    for (size_t i = 0; i < jobs->count; i++)
        if (job_is_compile(&jobs->items[i]) ? string_is(jobs->items[i].producer, PRODUCER_SWIFT)
                                            : jobs->items[i].status != JOB_RUN_COMMAND)
            jobs->items[kept++] = jobs->items[i];
    jobs->count = kept;
}

bool directory_load(Directory *directory, const Request *request, Strings paths, Error *error)
{
    *directory = (Directory){.name = paths.items[0]};
    build_init(&directory->build, request->registry);
    Inputs inputs = {.paths = paths.items, .count = paths.count};
    if (!build_load(&directory->build, &inputs, &request->load, error))
        return false;
    keep_swift_jobs(&directory->build.jobs);
    return directory->build.jobs.count ||
           FAIL(error, "%s: no stats found: there is no stats-*.json of Swift's", directory->name);
}

static size_t count_runs(const Jobs *jobs)
{
    Map runs = {0};
    for (size_t i = 0; i < jobs->count; i++)
        map_get(&runs, MAP_KEY(jobs->items[i].run), 1);
    size_t count = runs.count;
    map_release(&runs);
    return count;
}

bool directory_settle(Directory *directory, const Request *request, Error *error)
{
    /* The script needs --divide-by for run-N directories too, so one that agrees is no error. */
    size_t runs = count_runs(&directory->build.jobs);
    unsigned divisor = runs == request->divide_by ? 1 : request->divide_by;
    Repetitions *repetitions = &directory->repetitions;
    if (!repetitions_settle(repetitions, &directory->build, divisor, error))
        return FAIL(error, "%s: %s", directory->name, error->text);
    Buffer place = {0};
    for (size_t i = 0; i < repetitions->gaps.count; i++) {
        const Job *job = repetitions->gaps.items[i].job;
        buffer_truncate(&place, 0);
        buffer_format(&place, "%s%s%s", directory->name, *job->module ? ": " : "", job->module);
        if (!job->is_reported)
            message_about_work(place.bytes, job->file, repetitions->gaps.items[i].reason,
                               job->note);
    }
    buffer_release(&place);
    return repetitions->runs.count ||
           FAIL(error, "%s: no stats found: no repetition is complete", directory->name);
}

bool directory_load_settled(Directory *directory, const Request *request, Strings paths,
                            Error *error)
{
    return directory_load(directory, request, paths, error) &&
           builds_check_selection(&directory->build, 1, error) &&
           directory_settle(directory, request, error);
}

bool directory_fetch(Directory *directory, const Job *job, Error *error)
{
    return job_fetch(job, directory->build.spool, directory->build.registry,
                     &directory->measurements, &directory->scratch, error);
}

void directory_release(Directory *directory)
{
    repetitions_release(&directory->repetitions);
    if (directory->build.spool)
        build_release(&directory->build);
    free(directory->measurements.items);
    buffer_release(&directory->scratch);
    *directory = (Directory){0};
}

bool measurement_is_duration(const Measurement *measurement)
{
    const char *key = measurement_key(measurement);
    return string_starts_with(key, JOB_TIMER_PREFIX) && string_ends_with(key, ".wall");
}
