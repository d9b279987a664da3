/* merge/group.c cannot do this: it rounds its averages, and its minimum does not pass over zeros.
 */
#include "swift-script/stats.h"

#include <stdlib.h>

#include "store/counter_key.h"

/* A stat while it is merged: its value in each repetition. */
typedef struct {
    Stat *stat;
    MergeRule rule;
    Amount *samples;
} Tally;

/* Where a series goes. */
typedef struct {
    bool is_decided, is_selected, is_duration;
    const char *module; /* that `tally` is for */
    Tally *tally;
} Route;

typedef struct {
    const Request *request;
    Stats *stats;
    /* --merge-by min and max are over all repetitions at once. */
    size_t sample_count;
    Route *routes; /* by series */
    Map tally_index;
    VECTOR(Tally *) tallies;
    Buffer name, scratch;
    Error *error;
} Merging;

Stat *stats_get(Stats *stats, const char *name, size_t key_offset)
{
    Stat *stat = map_get(&stats->by_name, text_of(name), sizeof *stat);
    if (!stat->name) {
        stat->name = arena_copy(&stats->by_name.arena, name, strlen(name));
        stat->key = stat->name + key_offset;
        stat->unit = key_unit(stat->key);
        VECTOR_PUSH(stats->items, stat);
    }
    return stat;
}

const Stat *stats_find(const Stats *stats, const char *name)
{
    return map_find(&stats->by_name, text_of(name));
}

static Tally *find_tally(Merging *merging, const char *module, const Series *series)
{
    const Request *request = merging->request;
    Text key = text_of(series->stack);
    buffer_truncate(&merging->name, 0);
    if (module)
        buffer_format(&merging->name, "%s.", module);
    size_t key_offset = merging->name.length;
    buffer_add(&merging->name,
               request->merges_timers ? counter_key_without_job(key, &merging->scratch) : key);
    Tally *tally = map_get(&merging->tally_index, buffer_text(&merging->name), sizeof *tally);
    if (tally->stat)
        return tally;

    const Traits *traits = &series->measure->traits;
    tally->stat = stats_get(merging->stats, merging->name.bytes, key_offset);
    tally->stat->zero_is_unmeasured = traits->flags & TRAIT_ZERO_IS_ABSENT;
    tally->rule = request->merge_by == MERGE_SUM ? traits->merge : request->merge_by;
    tally->samples =
        arena_alloc(&merging->tally_index.arena, merging->sample_count * sizeof(Amount));
    for (size_t i = 0; i < merging->sample_count; i++)
        tally->samples[i] = AMOUNT_ABSENT;
    VECTOR_PUSH(merging->tallies, tally);
    return tally;
}

static Amount merged(MergeRule rule, Amount so_far, Amount value)
{
    if (so_far == AMOUNT_ABSENT)
        return value;
    if (rule == MERGE_NONE)
        return AMOUNT_LIMIT;
    /* A job that has nothing to count would always be the least. */
    if (rule == MERGE_MIN && (!so_far || !value))
        return so_far + value;
    return merge_values(rule, so_far, value);
}

static bool decide(Merging *merging, Route *route, const Measurement *measurement)
{
    const char *key = measurement_key(measurement);
    route->is_decided = true;
    route->is_duration = measurement_is_duration(measurement);
    return !*key ||
           selection_test(&merging->request->selection, key, &route->is_selected, merging->error);
}

static void note_job(Stats *stats, const Job *job, Amount duration)
{
    Amount exact = job->start + duration / MICROSECOND;
    int64_t end = exact < INT64_MAX ? (int64_t)exact : INT64_MAX;
    stats->module = !stats->has_jobs || stats->module == job->module ? job->module : NULL;
    stats->start = stats->has_jobs && stats->start < job->start ? stats->start : job->start;
    stats->end = stats->end > end ? stats->end : end;
    stats->has_jobs = true;
}

static bool merge_job(Merging *merging, const Job *job, const Measurements *measurements)
{
    const char *module = merging->stats->is_grouped ? job->module : NULL;
    size_t sample = merging->sample_count > 1 ? job->sample : 0;
    Amount duration = 0;
    for (size_t i = 0; i < measurements->count; i++) {
        const Measurement *measurement = &measurements->items[i];
        Route *route = &merging->routes[measurement->series->id];
        if (!route->is_decided && !decide(merging, route, measurement))
            return false;
        if (route->is_duration && measurement->value > 0)
            duration = measurement->value;
        if (!route->is_selected)
            continue;
        if (!route->tally || route->module != module)
            route->tally = find_tally(merging, route->module = module, measurement->series);
        Tally *tally = route->tally;
        tally->samples[sample] = merged(tally->rule, tally->samples[sample], measurement->value);
        tally->stat->is_doubtful |= job->is_doubtful;
    }
    note_job(merging->stats, job, duration);
    return true;
}

static bool average(const Tally *tally, size_t sample_count, unsigned divisor, Error *error)
{
    Stat *stat = tally->stat;
    Amount total = 0;
    for (size_t i = 0; i < sample_count; i++)
        total = merge_values(MERGE_SUM, total, tally->samples[i]);
    if (stat->unit == UNIT_SECONDS)
        total *= AMOUNT_ONE / MICROSECOND;
    stat->value =
        (Quotient){total, (unsigned)sample_count * (tally->rule == MERGE_SUM ? divisor : 1)};
    if (amount_magnitude(total) < AMOUNT_LIMIT)
        return true;
    stat->value.total = AMOUNT_ABSENT;
    return tally->rule == MERGE_NONE ||
           FAIL(error, "the sum of %s is too large: 10^22 or more", stat->name);
}

bool stats_merge(Stats *stats, Directory *directory, const Request *request, bool skips_doubtful,
                 Error *error)
{
    const Repetitions *repetitions = &directory->repetitions;
    const Jobs *jobs = &directory->build.jobs;
    Merging merging = {
        .request = request,
        .stats = stats,
        .sample_count = request->merge_by == MERGE_SUM ? repetitions->runs.count : 1,
        .routes = memory_zeroed(registry_series_count(request->registry), sizeof(Route)),
        .error = error,
    };
    bool ok = true;
    for (const Job *job = jobs->items; ok && job < jobs->items + jobs->count; job++)
        if (job->is_counted && !(skips_doubtful && job->is_doubtful))
            ok = directory_fetch(directory, job, error) &&
                 merge_job(&merging, job, &directory->measurements);
    for (size_t i = 0; ok && i < merging.tallies.count; i++)
        ok = average(merging.tallies.items[i], merging.sample_count, repetitions->divisor, error);
    free(merging.routes);
    free(merging.tallies.items);
    map_release(&merging.tally_index);
    buffer_release(&merging.name);
    buffer_release(&merging.scratch);
    return ok;
}

bool stats_fail_empty(const Request *request, Error *error)
{
    return FAIL(error, selection_is_narrow(&request->selection)
                           ? "the selection matches nothing; patterns are searched in the keys of "
                             "the stats files, which have no module in front"
                           : "no stats found: no job that counts has any");
}

bool stats_load(Stats *stats, const Request *request, Strings paths, Error *error)
{
    Directory directory;
    *stats = (Stats){.is_grouped = request->groups_by_module};
    bool ok = directory_open(&directory, request, paths, error) &&
              stats_merge(stats, &directory, request, false, error) &&
              (stats->items.count || stats_fail_empty(request, error));
    directory_release(&directory);
    return ok;
}

void stats_release(Stats *stats)
{
    free(stats->items.items);
    map_release(&stats->by_name);
    *stats = (Stats){0};
}
