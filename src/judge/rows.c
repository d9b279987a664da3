#include "judge/rows.h"

#include <stdlib.h>

#include "judge/companions.h"
#include "judge/luck.h"
#include "judge/pairing.h"
#include "judge/readings.h"
#include "judge/significance.h"
#include "model/baseline.h"

typedef struct {
    uintptr_t parts[KEY_COUNT + 2];
} RowKey;

static RowKey key_of(const char *const names[KEY_COUNT], const Measure *measure)
{
    RowKey key = {{(uintptr_t)measure->metric, measure->unit}};
    for (size_t i = 0; names && i < KEY_COUNT; i++)
        key.parts[2 + i] = (uintptr_t)names[i];
    return key;
}

static RowKey leading_key(const Cell *cell, size_t count)
{
    const char *names[KEY_COUNT] = {0};
    memcpy(names, cell->names, count * sizeof *names);
    return key_of(names, cell->measure);
}

static bool is_compared(const Series *series, const void *unused)
{
    (void)unused;
    return !(series->measure->traits.flags & TRAIT_DERIVED) || counts_samples(series->measure);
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

/* Beside a summary, the other side is first averaged as the summary was, so that a build equals
 * its own summary to the last digit. */
bool find_rows(const Judging *judging, Query query, Findings *findings, Error *error)
{
    const Keys keys = query.keys;
    query.hides_batch_files = !judging->has_summary;
    query.accepts = is_compared;
    for (size_t i = 0; judging->has_summary && i < judging->places.count; i++)
        keys_add(&query.keys, judging->places.items[i]);
    Table tables[SIDE_COUNT] = {0};
    bool ok = group_jobs(&judging->sides[OLD], &query, &tables[OLD], error) &&
              group_jobs(&judging->sides[NEW], &query, &tables[NEW], error);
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
    absorb_sample_counts(findings, first);
    if (judging->design->method >= METHOD_REPETITIONS)
        add_cpu_times(findings, first, judging->design, judging->sides->build->registry,
                      judging->arena);
    table_release(&tables[OLD]);
    table_release(&tables[NEW]);
    return ok;
}

bool judging_has_place(const Judging *judging, const Map *places, const Job *job)
{
    const char *module =
        keys_have(&judging->places, KEY_MODULE) && *job->module ? job->module : NULL;
    const char *as_file[] = {module, job->file};
    const char *as_module[] = {module, NULL};
    return map_find(places, MAP_KEY(as_file)) || map_find(places, MAP_KEY(as_module));
}

static void mark_doubtful(const Judging *judging, const Map *places, Jobs *jobs)
{
    for (Job *job = jobs->items; job < jobs->items + jobs->count; job++)
        job->is_doubtful |= judging_has_place(judging, places, job);
}

bool judging_begin(Judging *judging, Error *error)
{
    Findings totals = {0};
    Map places = {0};
    bool ok =
        find_rows(judging, (Query){.keys = judging->places, .adds_passes = true}, &totals, error);
    for (const Finding *total = totals.items; ok && total < totals.items + totals.count; total++) {
        for (Side side = OLD; side < SIDE_COUNT; side++) {
            if (total->values[side] != AMOUNT_ABSENT || !finding_delta(total) ||
                !measure_is_cost(total->measure))
                continue;
            RowKey metric = key_of(NULL, total->measure);
            const char *place[] = {total->names[KEY_MODULE], total->names[KEY_FILE]};
            bool *is_lacked = map_get(&judging->lacked, MAP_KEY(metric), SIDE_COUNT * sizeof(bool));
            is_lacked[side] = true;
            map_get(&places, MAP_KEY(place), 1);
        }
    }
    for (Side side = OLD; places.count && side < SIDE_COUNT; side++)
        mark_doubtful(judging, &places, &judging->sides[side].build->jobs);
    map_release(&places);
    free(totals.items);
    return ok;
}

/* Swift's own phases run as usual when its object file is up to date. LLVM's do not. */
static bool includes_code_generation(const Measure *measure)
{
    const char *pass = measure->pass;
    bool is_llvm_group = *pass >= 'a' && *pass <= 'z' && !string_starts_with(pass, "swift.");
    return measure->traits.root_rank || is_llvm_group || strstr(pass, "LLVM") ||
           string_starts_with(pass, "Frontend.") || string_starts_with(pass, "IRModule.");
}

/* Whether work that a side lacks could make this row too low there. */
static bool may_fall_short(const Judging *judging, const Finding *finding, Side side)
{
    const Shortfall *shortfall = &judging->shortfalls[side];
    RowKey metric = key_of(NULL, finding->measure);
    const bool *is_lacked = map_find(&judging->lacked, MAP_KEY(metric));
    bool is_measured_outside = string_is(finding->measure->pass, JOB_PASS);
    return shortfall->lacks_jobs || (is_lacked && is_lacked[side]) ||
           (shortfall->lacks_passes && !is_measured_outside) ||
           (shortfall->skipped_code_generation && includes_code_generation(finding->measure));
}

/* `sound` is the same row without the doubtful modules, or NULL if that leaves nothing. */
static void allow_for_doubt(const Judging *judging, Finding *finding, const Finding *sound)
{
    RowVerdict sound_verdict = sound ? sound->verdict : ROW_UNCHANGED;
    bool is_in_doubt =
        finding_has_moved(finding) &&
        may_fall_short(judging, finding, finding_increase(finding, finding->drift) < 0 ? NEW : OLD);
    bool is_confirmed = is_in_doubt && sound_verdict == finding->verdict;
    bool is_hidden =
        sound_verdict == ROW_REGRESSED && finding->verdict != ROW_REGRESSED &&
        (may_fall_short(judging, finding, OLD) || may_fall_short(judging, finding, NEW));
    if (sound && (is_confirmed || is_hidden)) {
        bool differs = sound->values[OLD] != finding->values[OLD] ||
                       sound->values[NEW] != finding->values[NEW];
        *finding = *sound;
        finding->omits_doubtful = differs;
    } else if (is_in_doubt) {
        finding->verdict = ROW_INCONCLUSIVE;
    }
}

static bool has_shortfall(const Judging *judging)
{
    for (const Shortfall *own = judging->shortfalls; own < judging->shortfalls + SIDE_COUNT; own++)
        if (own->lacks_jobs || own->lacks_passes || own->skipped_code_generation)
            return true;
    return judging->lacked.count;
}

/* Paired rounds have no luck to allow for, and one run a side shows none. */
static bool find_tested_rows(const Judging *judging, Query query, Findings *findings, Error *error)
{
    size_t first = findings->count;
    const Design *design = judging->design;
    bool has_luck = design->method == METHOD_REPETITIONS && design->runs[OLD] &&
                    design->runs[NEW] && (!query.keys.count || keys_are_pass(&query.keys));
    return find_rows(judging, query, findings, error) &&
           (!has_luck || findings->count == first ||
            luck_measure(judging->sides, &query, findings->items + first, findings->count - first,
                         judging->arena, error));
}

static bool add_rows(const Judging *judging, const Keys *keys, Findings *findings,
                     Resolution *resolution, Error *error)
{
    size_t first = findings->count;
    Findings sound = {0};
    bool ok =
        find_tested_rows(judging, (Query){.keys = *keys}, findings, error) &&
        (!has_shortfall(judging) ||
         find_tested_rows(judging, (Query){.keys = *keys, .skips_doubtful = true}, &sound, error));
    Trial trial = {
        judging->design, judging->thresholds, judging->budget, keys, findings->items, first};
    if (findings->count > first)
        judge_findings(&trial, findings->items + first, findings->count - first, resolution);
    if (sound.count)
        judge_findings(&trial, sound.items, sound.count, NULL);

    Map sound_by_key = {0};
    for (size_t i = 0; i < sound.count; i++) {
        RowKey key = key_of(sound.items[i].names, sound.items[i].measure);
        *(Finding *)map_get(&sound_by_key, MAP_KEY(key), sizeof(Finding)) = sound.items[i];
    }
    for (size_t i = first; i < findings->count; i++) {
        RowKey key = key_of(findings->items[i].names, findings->items[i].measure);
        allow_for_doubt(judging, &findings->items[i], map_find(&sound_by_key, MAP_KEY(key)));
        findings->items[i].is_whole = !keys->count;
    }
    map_release(&sound_by_key);
    free(sound.items);
    return ok;
}

bool judge_whole(const Judging *judging, Findings *findings, Resolution *resolution, Error *error)
{
    return add_rows(judging, &(Keys){0}, findings, resolution, error);
}

bool judge_rows(const Judging *judging, const Keys *keys, Findings *findings, Error *error)
{
    return add_rows(judging, keys, findings, NULL, error);
}

void judging_release(Judging *judging)
{
    map_release(&judging->lacked);
}
