#include "judge/rows.h"

#include "judge/derived.h"
#include "judge/pairing.h"
#include "store/baseline.h"

typedef struct {
    uintptr_t parts[KEY_COUNT + 2];
} RowKey;

static RowKey leading_key(const Cell *cell, size_t count)
{
    RowKey key = {{(uintptr_t)cell->measure->metric, cell->measure->unit}};
    for (size_t i = 0; i < count; i++)
        key.parts[2 + i] = (uintptr_t)cell->names[i];
    return key;
}

bool is_compared(const Series *series, const void *judging)
{
    const Measure *measure = series->measure;
    return (measure->is_wanted || !((const Judging *)judging)->is_narrowed) &&
           (!(measure->traits.flags & TRAIT_DERIVED) || qualifies_another(measure));
}

JobSet jobs_with(const Judging *judging, unsigned any, unsigned none, const Map *places)
{
    JobSet set;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        const Jobs *jobs = &judging->sides[side].build->jobs;
        bool *has = arena_alloc(judging->arena, (jobs->count + 1) * sizeof *has);
        for (size_t i = 0; i < jobs->count; i++) {
            const Job *job = &jobs->items[i];
            unsigned standing = judging->match.standing[side][i];
            const char *module =
                keys_have(&judging->places, KEY_MODULE) && *job->module ? job->module : NULL;
            const char *as_file[] = {module, job->file};
            const char *as_module[] = {module, NULL};
            has[i] = standing & any && !(standing & none) &&
                     (!places || map_find(places, MAP_KEY(as_file)) ||
                      map_find(places, MAP_KEY(as_module)));
        }
        set.has[side] = has;
    }
    return set;
}

/* A summary may have been cut down by --top or a selection. In an old one that can show a rise
 * from zero, which is the safe mistake. In a new one it must never show an improvement. */
static Coverage coverage_of(const Judging *judging, Side side)
{
    const Build *build = judging->sides[side].build;
    if (build->is_summary)
        return side == OLD ? COVERS_ITS_METRICS : COVERS_UNKNOWN;
    return build_covers(build, judging->sides[other_side(side)].build) ? COVERS_ALL
                                                                       : COVERS_UNKNOWN;
}

/* For the same reason, a row is added up only over the modules that a new summary has it for.
 * `kept` is how many leading keys stay. */
static void drop_what_summary_lacks(Table tables[SIDE_COUNT], size_t kept)
{
    Map present = {0};
    for (size_t i = 0; i < tables[NEW].cells.count; i++) {
        RowKey part = leading_key(&tables[NEW].cells.items[i], KEY_COUNT);
        RowKey whole = leading_key(&tables[NEW].cells.items[i], kept);
        map_get(&present, MAP_KEY(part), 1);
        map_get(&present, MAP_KEY(whole), 1);
    }
    size_t count = 0;
    for (size_t i = 0; i < tables[OLD].cells.count; i++) {
        RowKey part = leading_key(&tables[OLD].cells.items[i], KEY_COUNT);
        RowKey whole = leading_key(&tables[OLD].cells.items[i], kept);
        if (map_find(&present, MAP_KEY(part)) || !map_find(&present, MAP_KEY(whole)))
            tables[OLD].cells.items[count++] = tables[OLD].cells.items[i];
    }
    tables[OLD].cells.count = count;
    map_release(&present);
}

/* A baseline lists what to track, so the other side's rows that it lacks are no news. */
static void drop_untracked(const Table *baseline, Table *other)
{
    Map tracked = {0};
    for (size_t i = 0; i < baseline->cells.count; i++) {
        RowKey key = leading_key(&baseline->cells.items[i], KEY_COUNT);
        map_get(&tracked, MAP_KEY(key), 1);
    }
    size_t count = 0;
    for (size_t i = 0; i < other->cells.count; i++) {
        RowKey key = leading_key(&other->cells.items[i], KEY_COUNT);
        if (map_find(&tracked, MAP_KEY(key)))
            other->cells.items[count++] = other->cells.items[i];
    }
    other->cells.count = count;
    map_release(&tracked);
}

bool group_sides(const Judging *judging, Query query, JobSet jobs, Table tables[SIDE_COUNT],
                 Error *error)
{
    bool ok = true;
    query.hides_batch_files = !judging->has_summary;
    for (Side side = OLD; ok && side < SIDE_COUNT; side++) {
        query.takes_job = jobs.has[side];
        ok = group_jobs(&judging->sides[side], &query, &tables[side], error);
    }
    return ok;
}

/* Beside a summary, the other side is first averaged as the summary was, so that a build equals
 * its own summary to the last digit. */
bool find_rows(const Judging *judging, Query query, JobSet jobs, Findings *findings, Error *error)
{
    const Keys keys = query.keys;
    query.accepts = query.accepts ? query.accepts : is_compared;
    query.context = judging;
    for (size_t i = 0; judging->has_summary && i < judging->places.count; i++)
        keys_add(&query.keys, judging->places.items[i]);
    Table tables[SIDE_COUNT] = {0};
    bool ok = group_sides(judging, query, jobs, tables, error);
    if (ok && string_order(judging->sides[OLD].build->selection, BASELINE_SELECTION) == 0)
        drop_untracked(&tables[OLD], &tables[NEW]);
    if (ok && query.keys.count > keys.count) {
        if (judging->sides[NEW].build->is_summary)
            drop_what_summary_lacks(tables, keys.count);
        table_roll_up(&tables[OLD], &keys);
        table_roll_up(&tables[NEW], &keys);
    }
    const Coverage coverage[SIDE_COUNT] = {coverage_of(judging, OLD), coverage_of(judging, NEW)};
    size_t first = findings->count;
    if (ok)
        pair_tables(tables, coverage, findings, query.adds_passes ? NULL : judging->arena);
    absorb_qualifiers(findings, first);
    if (!judging->design.method->is_literal)
        add_cpu_times(findings, first, &judging->design, judging->sides->build->registry,
                      judging->arena);
    table_release(&tables[OLD]);
    table_release(&tables[NEW]);
    return ok;
}
