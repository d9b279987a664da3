#include "model/profile.h"

#include <stdlib.h>

#define SELF_SUFFIX "-self"

bool producer_is_profiler(const char *producer)
{
    static const char *const profilers[] = {PRODUCER_PERF, PRODUCER_PERF_STAT, PRODUCER_FOLDED,
                                            PRODUCER_SWIFT_PROFILE, PRODUCER_REFERENCE};
    return string_index(producer, profilers, COUNT_OF(profilers)) >= 0;
}

bool job_is_reference(const Job *job)
{
    return producer_is_profiler(job->producer) &&
           string_starts_with(job->variant, REFERENCE_VARIANT);
}

size_t job_reference_size(const Job *job)
{
    return job_is_reference(job) ? strtoul(job->variant + strlen(REFERENCE_VARIANT), NULL, 10) : 0;
}

bool build_is_reference(const Build *build)
{
    for (size_t i = 0; i < build->jobs.count; i++)
        if (job_is_reference(&build->jobs.items[i]))
            return true;
    return false;
}

const char *metric_of_self(Arena *arena, const char *metric)
{
    return string_is(metric, "time") ? "self" : arena_format(arena, "%s" SELF_SUFFIX, metric);
}

Text metric_of_total(const char *metric)
{
    if (string_is(metric, "self"))
        return text_of("time");
    return (Text){metric,
                  string_ends_with(metric, SELF_SUFFIX) ? strlen(metric) - strlen(SELF_SUFFIX) : 0};
}
