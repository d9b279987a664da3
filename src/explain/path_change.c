#include "explain/path_change.h"

#include <math.h>
#include <stdlib.h>

#include "explain/job_graph.h"
#include "judge/estimate.h"
#include "merge/job_facts.h"

/* A path is a few jobs, and so much noisier than the whole build. It must rise by this many per
 * cent, with this p-value. */
#define LEAST_PERCENT 5.0
#define P_VALUE 0.01
/* More than a machine's pace is likely to change by. */
#define BEYOND_DRIFT_PERCENT 25.0

typedef struct {
    /* By series: whether it is the CPU time of a whole job. */
    bool *is_cpu;
    Measurements measurements;
    Buffer scratch;
    /* By run, as in judge/estimate.h: the path's length, and its share of all jobs' time. */
    VECTOR(double) lengths, shares;
    /* Some job has no time or no needs, and might be the one that matters. */
    bool is_incomplete;
    Arena *arena;
} Paths;

static void keep_jobs(const CriticalPath *path, PathChange *change, Arena *arena)
{
    PathJob *jobs = arena_alloc(arena, (path->steps.count + 1) * sizeof *jobs);
    change->jobs = jobs;
    change->job_count = 0;
    for (const PathStep *step = path->steps.items; step < path->steps.items + path->steps.count;
         step++)
        if (step->node->job)
            jobs[change->job_count++] = (PathJob){job_title(step->node->job), step->time};
}

/* Commands that are no job take no time here, since a replay does not run them. */
static bool measure_run(Paths *paths, const Build *build, unsigned run, Side side,
                        PathChange *change, Error *error)
{
    JobGraph graph = {0};
    double total = 0;
    bool ok = true;
    for (const Job *job = build->jobs.items; ok && job < build->jobs.items + build->jobs.count;
         job++) {
        if (job->run != run || !job_is_compile(job))
            continue;
        GraphNode *node = job_graph_add(&graph, job);
        ok = !node || job_fetch_some(job, build->spool, build->registry, paths->is_cpu,
                                     &paths->measurements, &paths->scratch, error);
        if (!node || !paths->measurements.count ||
            amount_magnitude(paths->measurements.items->value) >= LONGEST_JOB) {
            paths->is_incomplete = true;
            continue;
        }
        node->time += (int64_t)paths->measurements.items->value;
        total += (double)paths->measurements.items->value;
    }
    CriticalPath path = job_graph_critical_path(&graph);
    VECTOR_PUSH(paths->lengths, (double)path.length);
    VECTOR_PUSH(paths->shares, total > 0 ? (double)path.length / total : 0);
    if (side == NEW)
        keep_jobs(&path, change, paths->arena);
    free(path.steps.items);
    job_graph_release(&graph);
    return ok;
}

static bool has_risen(const double *readings, Runs runs, double least_percent)
{
    Estimate row = {.readings = readings,
                    .scale = estimate_scale(readings, runs.count),
                    .own.least_error = 1e-9};
    if (row.scale > 0)
        return false;
    estimate_alone(&row, runs);
    return 100 * expm1(row.own.change) > least_percent && test_p_value(&row.own, true) < P_VALUE;
}

/* Builds that did not run in pairs may differ by the machine's pace alone, which lengthens every
 * job alike. So the path must have outgrown the rest, unless its rise is large. */
static bool is_longer(const Paths *paths, const Judging *judging, const Comparison *comparison)
{
    const Design *design = &judging->design;
    Runs runs = {judging->sides[OLD].runs.count, paths->lengths.count, design->method->is_paired};
    size_t new_count = runs.count - runs.old_count;
    double least = fmax(fmax(LEAST_PERCENT, design->least_percent),
                        (double)amount_to_real(judging->thresholds->percent));
    const Amount *lengths = comparison->path.lengths;
    return runs.old_count > 1 && new_count > 1 &&
           lengths[NEW] - lengths[OLD] >= thresholds_min_time(judging->thresholds) &&
           has_risen(paths->lengths.items, runs, least) &&
           (runs.are_paired || has_risen(paths->lengths.items, runs, BEYOND_DRIFT_PERCENT) ||
            has_risen(paths->shares.items, runs, least));
}

static bool *mark_cpu_series(const Registry *registry)
{
    bool *is_cpu = memory_zeroed(registry_series_count(registry) + 1, sizeof *is_cpu);
    for (size_t id = 0; id < registry_series_count(registry); id++) {
        const Measure *measure = registry_all_series(registry)[id]->measure;
        is_cpu[id] = measure->is_wanted && string_is(measure->pass, JOB_PASS) &&
                     measure->traits.kind == KIND_CPU;
    }
    return is_cpu;
}

static bool knows_needs(const Repetitions *side)
{
    const Jobs *jobs = &side->build->jobs;
    for (size_t i = 0; side->divisor == 1 && i < jobs->count; i++)
        if (jobs->items[i].is_counted && jobs->items[i].settings[SETTING_NEEDS])
            return true;
    return false;
}

bool path_change_find(const Judging *judging, Comparison *comparison, Error *error)
{
    const Repetitions *sides = judging->sides;
    if (!knows_needs(&sides[OLD]) || !knows_needs(&sides[NEW]) || comparison->has_new_failure)
        return true;
    PathChange *change = &comparison->path;
    Paths paths = {.is_cpu = mark_cpu_series(sides->build->registry), .arena = &comparison->arena};
    bool ok = true;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        Amount sum = 0;
        for (size_t i = 0; ok && i < sides[side].runs.count; i++) {
            ok = measure_run(&paths, sides[side].build, sides[side].runs.items[i], side, change,
                             error);
            sum += (Amount)paths.lengths.items[paths.lengths.count - 1];
        }
        change->lengths[side] = amount_divide(sum, (Amount)sides[side].runs.count);
    }
    if (paths.is_incomplete)
        *change = (PathChange){0};
    else
        change->is_longer = ok && is_longer(&paths, judging, comparison);
    free(paths.is_cpu);
    free(paths.measurements.items);
    free(paths.lengths.items);
    free(paths.shares.items);
    buffer_release(&paths.scratch);
    return ok;
}
