#include "swift-script/stats.h"

#include <stdlib.h>

#include "merge/group.h"
#include "store/counter_key.h"

Stat *stats_get(Stats *stats, const char *name, const char *key, const char *module)
{
    Stat *stat = map_get(&stats->by_name, text_of(name), sizeof *stat);
    if (!stat->name) {
        const char *own = map_key(stat, strlen(name));
        *stat = (Stat){own, own + strlen(name) - strlen(key), module, .unit = key_unit(key)};
        VECTOR_PUSH(stats->items, stat);
    }
    return stat;
}

const Stat *stats_find(const Stats *stats, const char *name)
{
    return map_find(&stats->by_name, text_of(name));
}

/* Gives each selected series the script's name for it. */
static bool name_series(const char **names, const Request *request, Error *error)
{
    Buffer scratch = {0};
    bool ok = true;
    for (size_t id = 0; ok && id < registry_series_count(request->registry); id++) {
        const Series *series = registry_all_series(request->registry)[id];
        Text key = text_of(series->stack);
        bool is_selected = false;
        ok = !key.length || *series->entity ||
             selection_test(&request->selection, key.bytes, &is_selected, error);
        if (is_selected)
            names[id] = registry_name(
                request->registry,
                request->merges_timers ? counter_key_without_job(key, &scratch) : key);
    }
    buffer_release(&scratch);
    return ok;
}

/* Over the repetitions in which the compiler was asked for its stats, if there are any. --merge-by
 * min and max are over all of them at once. */
static Quotient average(const Cell *cell, const Repetitions *repetitions, MergeRule merge_by)
{
    Amount total = AMOUNT_ABSENT;
    unsigned count = 0;
    for (size_t i = 0; i < repetitions->runs.count; i++) {
        if (repetitions_have_passes(repetitions, cell->measure->producer, i)) {
            total = merge_values(merge_by, total, cell->samples[i]);
            count += cell->measure->traits.merge == MERGE_SUM ? repetitions->divisor : 1;
        }
    }
    return (Quotient){total == AMOUNT_ABSENT ? 0 : total,
                      merge_by == MERGE_SUM ? count : count > 0};
}

static bool set_value(Stat *stat, const Measure *measure, Quotient value, Error *error)
{
    value.total *= stat->unit == UNIT_SECONDS ? AMOUNT_ONE / MICROSECOND : 1;
    stat->value = value;
    stat->zero_is_unmeasured = measure->traits.flags & TRAIT_ZERO_IS_ABSENT;
    if (amount_magnitude(value.total) < AMOUNT_LIMIT)
        return true;
    stat->value.total = AMOUNT_ABSENT;
    return measure->traits.merge == MERGE_NONE ||
           FAIL(error, "the sum of %s is too large: 10^22 or more", stat->name);
}

bool stats_merge(Stats *stats, const Directory *directory, const Request *request,
                 const bool *takes_job, Error *error)
{
    const Repetitions *repetitions = &directory->repetitions;
    const char **names = memory_zeroed(registry_series_count(request->registry), sizeof *names);
    Query query = {.takes_job = takes_job,
                   .pass_names = names,
                   .merge = request->merge_by == MERGE_SUM ? MERGE_DEFAULT : request->merge_by,
                   .is_raw = true};
    if (stats->is_grouped)
        keys_add(&query.keys, KEY_MODULE);
    keys_add(&query.keys, KEY_PASS);
    Table table = {0};
    bool ok = name_series(names, request, error) && group_jobs(repetitions, &query, &table, error);
    for (size_t i = 0; ok && i < table.cells.count; i++) {
        const Cell *cell = &table.cells.items[i];
        const char *module = stats->is_grouped ? table_key(&table, cell, KEY_MODULE) : "";
        const char *key = table_key(&table, cell, KEY_PASS);
        const char *name =
            stats->is_grouped ? arena_format(&table.arena, "%s.%s", module, key) : key;
        Quotient value = average(cell, repetitions, request->merge_by);
        if (value.divisor)
            ok = set_value(stats_get(stats, name, key, module), cell->measure, value, error);
    }
    for (size_t i = 0; i < directory->build.jobs.count; i++)
        stats->has_jobs |=
            directory->build.jobs.items[i].is_counted && (!takes_job || takes_job[i]);
    table_release(&table);
    free(names);
    return ok;
}

bool stats_fail_empty(const Request *request, Error *error)
{
    return FAIL(error, selection_is_narrow(&request->selection)
                           ? "the selection matches nothing; patterns are searched in the keys of "
                             "the stats files, which have no module in front"
                           : "no stats found: no job that counts has any");
}

bool stats_merge_all(Stats *stats, const Directory *directory, const Request *request, Error *error)
{
    *stats = (Stats){.is_grouped = request->groups_by_module};
    return stats_merge(stats, directory, request, NULL, error) &&
           (stats->items.count || stats_fail_empty(request, error));
}

void stats_release(Stats *stats)
{
    free(stats->items.items);
    map_release(&stats->by_name);
    *stats = (Stats){0};
}
