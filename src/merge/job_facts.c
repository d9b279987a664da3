#include "merge/job_facts.h"

#include <stdlib.h>

#include "model/identity.h"

static int measurement_order(const void *left, const void *right)
{
    const Measure *a = ((const Measurement *)left)->series->measure;
    const Measure *b = ((const Measurement *)right)->series->measure;
    int order = strcmp(a->pass, b->pass);
    return order ? order : catalogue_metric_order(a->metric, b->metric);
}

static void take(JobFacts *facts, const Measurement *measurement, int *wall_rank)
{
    const Measure *measure = measurement->series->measure;
    bool is_time = measure->unit == UNIT_SECONDS;
    const Traits *traits = &measure->traits;
    int rank = is_time ? traits->wall_rank : 0;
    if (rank > *wall_rank && traits->kind == KIND_WALL && measurement->value >= 0) {
        *wall_rank = rank;
        facts->wall = measurement->value;
    }
    if (measurement->value > 0 && traits->kind == KIND_RSS && string_is(measure->pass, JOB_PASS))
        facts->peaks[PEAK_RESIDENT] = measurement->value;
    if (measurement->value > 0 && traits->flags & TRAIT_PEAK_HEAP)
        facts->peaks[PEAK_HEAP] = measurement->value;
    bool is_measured = measurement->value || !(traits->flags & TRAIT_ZERO_IS_ABSENT);
    if ((traits->root_rank || traits->headline || rank) && is_measured)
        VECTOR_PUSH(facts->totals, *measurement);
    else if (is_time)
        facts->has_timed_passes = true;
}

bool job_is_process(const Job *job)
{
    return job_is_compile(job) && job->status != JOB_SKIPPED &&
           !producer_has(job->producer, DESCRIBES_OTHER_JOB);
}

bool job_is_link(const Job *job)
{
    Identity identity = identity_parse(job->settings[SETTING_IDENTITY]);
    return identity.is_known && !identity.parts[IDENTITY_SOURCES];
}

const char *job_title(const Job *job)
{
    return *job->file ? job->file : job->module;
}

Amount job_facts_total(const JobFacts *facts, MetricKind kind)
{
    Amount total = AMOUNT_ABSENT;
    int rank = 0;
    for (size_t i = 0; i < facts->totals.count; i++) {
        const Traits *traits = &facts->totals.items[i].series->measure->traits;
        if (traits->kind != kind || !traits->root_rank || traits->root_rank < rank)
            continue;
        total = merge_values(MERGE_SUM, traits->root_rank > rank ? AMOUNT_ABSENT : total,
                             facts->totals.items[i].value);
        rank = traits->root_rank;
    }
    return total;
}

bool job_facts_fetch(JobFacts *facts, const Build *build, const Job *job, Error *error)
{
    facts->wall = AMOUNT_ABSENT;
    for (PeakKind kind = 0; kind < PEAK_COUNT; kind++)
        facts->peaks[kind] = AMOUNT_ABSENT;
    facts->has_timed_passes = false;
    facts->totals.count = 0;
    if (!job_fetch(job, build->spool, build->registry, &facts->all, &facts->scratch, error))
        return false;
    int wall_rank = 0;
    for (size_t i = 0; i < facts->all.count; i++)
        if (!*facts->all.items[i].series->entity)
            take(facts, &facts->all.items[i], &wall_rank);
    VECTOR_SORT(facts->totals, measurement_order);
    return true;
}

void job_facts_release(JobFacts *facts)
{
    free(facts->totals.items);
    free(facts->all.items);
    buffer_release(&facts->scratch);
}

bool build_period(const Build *build, int64_t *start, int64_t *end, Error *error)
{
    JobFacts facts = {0};
    Amount first = INT64_MAX;
    Amount last = 0;
    bool ok = true;
    bool all_ended = true;
    for (size_t i = 0; ok && i < build->jobs.count; i++) {
        const Job *job = &build->jobs.items[i];
        if (!job->is_counted || !job_is_process(job))
            continue;
        ok = job_facts_fetch(&facts, build, job, error);
        first = merge_values(MERGE_MIN, first, job->start);
        all_ended &= facts.wall != AMOUNT_ABSENT;
        if (all_ended)
            last = merge_values(MERGE_MAX, last, job->start + facts.wall / 1000);
    }
    job_facts_release(&facts);
    *start = first < INT64_MAX ? (int64_t)first : 0;
    *end = *start && all_ended && last < INT64_MAX ? (int64_t)last : 0;
    return ok;
}
