#include "judge/factors.h"

#include <math.h>
#include <stdlib.h>

#include "judge/estimate.h"
#include "judge/readings.h"
#include "judge/statistics.h"

/* A pass on one clock, with its readings in the compile at hand. */
typedef struct {
    double *adjusted, *readings;
    struct Clock *clock;
    bool is_met;
} Row;

typedef struct Clock {
    VECTOR(Row *) met;
} Clock;

/* Where a series goes: to its own row, and user or system time to their sum too. */
typedef struct {
    Row *own, *sum;
} Route;

typedef struct {
    const Repetitions *sides;
    JobSet jobs;
    size_t old_runs, runs;
    /* By series. */
    Route *routes;
    bool *is_wanted;
    Map rows, clock_index;
    VECTOR(Clock *) clocks;
    VECTOR(double) deviations;
    Measurements measurements;
    Buffer scratch;
    Arena arena;
} Survey;

static void add_row(Survey *survey, const Finding *finding, double *adjusted)
{
    const char *metric = finding->measure->metric;
    const char *key[] = {finding->names[KEY_PASS], finding->is_sum ? NULL : metric};
    size_t known = survey->clock_index.count;
    Row *row = map_get(&survey->rows, MAP_KEY(key), sizeof *row);
    *row = (Row){adjusted, arena_alloc(&survey->arena, survey->runs * sizeof(double)),
                 map_get(&survey->clock_index, MAP_KEY(metric), sizeof(Clock)), false};
    if (survey->clock_index.count > known)
        VECTOR_PUSH(survey->clocks, row->clock);
}

static void find_routes(Survey *survey, const Registry *registry)
{
    size_t count = registry_series_count(registry);
    survey->routes = arena_alloc(&survey->arena, count * sizeof(Route));
    survey->is_wanted = arena_alloc(&survey->arena, count * sizeof(bool));
    for (size_t id = 0; id < count; id++) {
        const Series *series = registry_all_series(registry)[id];
        const Measure *measure = series->measure;
        if (*series->entity || measure->unit != UNIT_SECONDS)
            continue;
        const char *own[] = {measure->pass, measure->metric};
        const char *sum[] = {measure->pass, NULL};
        Route route = {map_find(&survey->rows, MAP_KEY(own)),
                       measure_is_split(measure) ? map_find(&survey->rows, MAP_KEY(sum)) : NULL};
        survey->routes[id] = route;
        survey->is_wanted[id] = route.own || route.sum;
    }
}

static void add_reading(Row *row, size_t run, Amount value)
{
    if (!row)
        return;
    if (!row->is_met)
        VECTOR_PUSH(row->clock->met, row);
    row->is_met = true;
    row->readings[run] += (double)amount_to_real(value);
}

static bool read_job(Survey *survey, Side side, size_t index, Error *error)
{
    const Build *build = survey->sides[side].build;
    const Job *job = &build->jobs.items[index];
    if (!survey->jobs.has[side][index])
        return true;
    bool ok = job_fetch_some(job, build->spool, build->registry, survey->is_wanted,
                             &survey->measurements, &survey->scratch, error);
    for (size_t i = 0; ok && i < survey->measurements.count; i++) {
        Measurement measurement = survey->measurements.items[i];
        const Route *route = &survey->routes[measurement.series->id];
        size_t run = job->sample + (side == NEW ? survey->old_runs : 0);
        add_reading(route->own, run, measurement.value);
        add_reading(route->sum, run, measurement.value);
    }
    return ok;
}

/* Only the passes that every run has can tell a factor. */
static void divide_compile(Survey *survey, Clock *clock)
{
    size_t count = clock->met.count;
    size_t complete = 0;
    VECTOR_RESERVE(survey->deviations, count * survey->runs);
    double *deviations = survey->deviations.items;
    for (size_t i = 0; i < count; i++) {
        const double *readings = clock->met.items[i]->readings;
        double mean = 0;
        for (size_t run = 0; run < survey->runs; run++)
            mean += log(readings[run]) / (double)survey->runs;
        for (size_t run = 0; run < survey->runs; run++)
            deviations[run * count + complete] = log(readings[run]) - mean;
        complete += isfinite(mean) != 0;
    }
    for (size_t run = 0; run < survey->runs; run++) {
        double factor =
            complete < FEWEST_FOR_FACTOR ? 1 : exp(median_of(deviations + run * count, complete));
        for (size_t i = 0; i < count; i++) {
            Row *row = clock->met.items[i];
            row->adjusted[run] += row->readings[run] * (1 / factor - 1);
            row->readings[run] = 0;
            row->is_met = false;
        }
    }
    clock->met.count = 0;
}

/* Both sides' jobs are in the order of their identities. A compile is all that have one. */
static bool divide_compiles(Survey *survey, Error *error)
{
    const Jobs *jobs[SIDE_COUNT] = {&survey->sides[OLD].build->jobs,
                                    &survey->sides[NEW].build->jobs};
    size_t next[SIDE_COUNT] = {0};
    while (next[OLD] < jobs[OLD]->count && next[NEW] < jobs[NEW]->count) {
        const Job *old = &jobs[OLD]->items[next[OLD]];
        const Job *new = &jobs[NEW]->items[next[NEW]];
        const Job *least = job_identity_order(old, new) < 0 ? old : new;
        for (Side side = OLD; side < SIDE_COUNT; side++)
            while (next[side] < jobs[side]->count &&
                   job_identity_order(&jobs[side]->items[next[side]], least) == 0)
                if (!read_job(survey, side, next[side]++, error))
                    return false;
        for (size_t i = 0; i < survey->clocks.count; i++)
            divide_compile(survey, survey->clocks.items[i]);
    }
    return true;
}

bool factors_divide_out(const Judging *judging, JobSet jobs, const Findings *rows,
                        double *const *adjusted, Error *error)
{
    const size_t *runs = judging->design.runs;
    Survey survey = {.sides = judging->sides,
                     .jobs = jobs,
                     .old_runs = runs[OLD],
                     .runs = runs[OLD] + runs[NEW]};
    for (size_t i = 0; i < rows->count; i++)
        if (adjusted[i])
            add_row(&survey, &rows->items[i], adjusted[i]);
    find_routes(&survey, judging->sides->build->registry);
    bool ok = !survey.clocks.count || divide_compiles(&survey, error);
    for (size_t i = 0; i < survey.clocks.count; i++)
        free(survey.clocks.items[i]->met.items);
    free(survey.clocks.items);
    free(survey.deviations.items);
    free(survey.measurements.items);
    buffer_release(&survey.scratch);
    map_release(&survey.rows);
    map_release(&survey.clock_index);
    arena_release(&survey.arena);
    return ok;
}
