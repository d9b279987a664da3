#include "model/profile.h"

#include <stdlib.h>

#define SELF_SUFFIX "-self"

#define SAMPLES_OF(name)                           \
    {                                              \
        .metric = name SAMPLES_SUFFIX, .traits = { \
            .direction = DIRECTION_NEUTRAL,        \
            .flags = TRAIT_DERIVED                 \
        }                                          \
    }
/* No two runs count such an event alike, even where it is not sampled. */
#define EVENT(name)                                       \
    SAMPLES_OF(name), SAMPLES_OF(name SELF_SUFFIX),       \
    {                                                     \
        name, PERF_STAT_PASS, .traits.flags = TRAIT_TIMER \
    }

static const TraitRule profile_table[] = {
    SAMPLES_OF("time"),
    SAMPLES_OF("self"),
    SAMPLES_OF("instructions"),
    SAMPLES_OF("instructions-self"),
    EVENT("cycles"),
    EVENT("branches"),
    EVENT("branch-misses"),
    EVENT("cache-references"),
    EVENT("cache-misses"),
    EVENT("page-faults"),
};
const TraitRules profile_rules = TRAIT_RULES(profile_table);

static const TraitRule sampled[] = {{.traits.flags = TRAIT_SAMPLED}};

const Producer folded_producer = {.name = PRODUCER_FOLDED,
                                  .flags = OBSERVES_WORK,
                                  .shared_rules = &profile_rules,
                                  .rules = TRAIT_RULES(sampled)};
const Producer reference_producer = {
    .name = PRODUCER_REFERENCE, .flags = OBSERVES_WORK, .shared_rules = &profile_rules};

bool producer_is_profiler(const char *producer)
{
    return producer_has(producer, OBSERVES_WORK);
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
    return metric_kind(metric) == KIND_TIME ? metric_name(KIND_SELF)
                                            : arena_format(arena, "%s" SELF_SUFFIX, metric);
}

Text metric_of_total(const char *metric)
{
    if (metric_kind(metric) == KIND_SELF)
        return text_of(metric_name(KIND_TIME));
    return (Text){metric,
                  string_ends_with(metric, SELF_SUFFIX) ? strlen(metric) - strlen(SELF_SUFFIX) : 0};
}
