#include "merge/tree_metric.h"

#include <stdlib.h>

#include "base/map.h"
#include "model/profile.h"

typedef struct {
    Registry *registry;
    size_t side;
    bool *is_seen; /* by series */
    VECTOR(TreeMetric) metrics;
    Map positions; /* in `metrics`, from 1 */
} Survey;

bool series_adds_up(const Series *series)
{
    const Traits *traits = &series->measure->traits;
    return !*series->entity && traits->merge == MERGE_SUM && !(traits->flags & TRAIT_DERIVED);
}

bool visit_counted_jobs(const Build *build, JobVisitor *visit, void *context, Error *error)
{
    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < build->jobs.count; i++) {
        const Job *job = &build->jobs.items[i];
        if (!job->is_counted)
            continue;
        ok = job_fetch(job, build->spool, build->registry, &measurements, &scratch, error);
        if (ok)
            visit(job, &measurements, context);
    }
    free(measurements.items);
    buffer_release(&scratch);
    return ok;
}

static TreeMetric *metric_named(Survey *survey, Text name, Unit unit)
{
    const char *interned = registry_name(survey->registry, name);
    const uintptr_t key[] = {(uintptr_t)interned, unit};
    size_t *position = map_get(&survey->positions, MAP_KEY(key), sizeof *position);
    if (!*position) {
        VECTOR_PUSH(survey->metrics, (TreeMetric){.name = interned, .unit = unit});
        *position = survey->metrics.count;
    }
    return &survey->metrics.items[*position - 1];
}

static void survey_job(const Job *job, const Measurements *measurements, void *context)
{
    Survey *survey = context;
    bool is_profile = producer_is_profiler(job->producer);
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        const Measure *measure = series->measure;
        bool has_path = *series->stack;
        if (survey->is_seen[series->id] || !measurements->items[i].value ||
            !series_adds_up(series) || (!has_path && !measure->traits.root_rank))
            continue;
        survey->is_seen[series->id] = true;
        Text total = metric_of_total(measure->metric);
        TreeMetric *metric = metric_named(
            survey, has_path && total.length ? total : text_of(measure->metric), measure->unit);
        if (!metric->direction || measure->traits.root_rank)
            metric->direction = measure->traits.direction;
        metric->is_present[survey->side] = true;
        metric->has_paths[survey->side] |= has_path;
        metric->has_profile[survey->side] |= has_path && is_profile;
        metric->has_other[survey->side] |= !is_profile;
        metric->has_reference |= job_is_reference(job);
    }
}

/* Call paths say more than totals do, and time says most. */
static int metric_order(const void *left, const void *right)
{
    const TreeMetric *a = left;
    const TreeMetric *b = right;
    int order = ORDER(b->has_paths[0] + b->has_paths[1], a->has_paths[0] + a->has_paths[1]);
    order = order ? order : catalogue_metric_order(a->name, b->name);
    return order ? order : ORDER(a->unit, b->unit);
}

static bool is_shared(const TreeMetric *metric, size_t side_count)
{
    /* Call paths and files are not alike. A reference may hold either. */
    bool are_alike = metric->has_paths[0] == metric->has_paths[1] || metric->has_reference;
    return metric->is_present[0] && (side_count == 1 || (metric->is_present[1] && are_alike));
}

static void describe_side(Buffer *out, const Survey *survey, size_t side)
{
    const char *separator = "";
    for (size_t i = 0; i < survey->metrics.count; i++) {
        const TreeMetric *metric = &survey->metrics.items[i];
        if (!metric->is_present[side])
            continue;
        buffer_format(out, "%s%s (%s%s)", separator, metric->name, unit_name(metric->unit),
                      metric->has_paths[side] ? "" : ", by file");
        separator = ", ";
    }
    buffer_add_string(out, *separator ? "" : "none");
}

static bool explain_refusal(const Survey *survey, size_t side_count, const char *wanted,
                            Error *error)
{
    if (!survey->metrics.count)
        return FAIL(error, "no tree to draw: there are no call paths, and no cost of whole jobs "
                           "that adds up");
    Buffer found = {0};
    buffer_add_string(&found,
                      side_count == 1 ? "the metrics that add up are " : "the old side has ");
    describe_side(&found, survey, 0);
    if (side_count > 1) {
        buffer_add_string(&found, "; the new side has ");
        describe_side(&found, survey, 1);
    }
    error_format(error, "no tree to draw%s%s: %s", wanted ? " for " : "", wanted ? wanted : "",
                 found.bytes);
    buffer_release(&found);
    return false;
}

static bool survey_side(Survey *survey, const Repetitions *repetitions, Error *error)
{
    if (repetitions->build->is_summary)
        return FAIL(error, "no tree to draw: a summary has no call paths; give the directory, its "
                           "records or folded stacks");
    if (!repetitions->runs.count)
        return FAIL(error, "no tree to draw: no repetition of the build is complete");
    survey->is_seen = memory_zeroed(registry_series_count(survey->registry), sizeof(bool));
    bool ok = visit_counted_jobs(repetitions->build, survey_job, survey, error);
    free(survey->is_seen);
    return ok;
}

bool tree_metric_choose(const Repetitions *sides, size_t side_count, const char *wanted,
                        TreeMetric *chosen, Error *error)
{
    Survey survey = {.registry = sides->build->registry};
    bool ok = true;
    for (; ok && survey.side < side_count; survey.side++)
        ok = survey_side(&survey, &sides[survey.side], error);
    VECTOR_SORT(survey.metrics, metric_order);
    *chosen = (TreeMetric){0};
    for (size_t i = 0; !chosen->name && i < survey.metrics.count; i++) {
        const TreeMetric *metric = &survey.metrics.items[i];
        if (is_shared(metric, side_count) && (!wanted || string_is(metric->name, wanted)))
            *chosen = *metric;
    }
    ok = ok && (chosen->name || explain_refusal(&survey, side_count, wanted, error));
    free(survey.metrics.items);
    map_release(&survey.positions);
    return ok;
}
