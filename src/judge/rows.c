#include "judge/rows.h"

#include <stdlib.h>

#include "judge/pairing.h"
#include "judge/threshold.h"
#include "merge/group.h"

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
    return !(series->measure->traits.flags & TRAIT_DERIVED);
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

/* Beside a summary, the other side is first averaged as the summary was, so that a build equals
 * its own summary to the last digit. */
static bool find_rows(const Judging *judging, const Keys *keys, bool skips_doubtful,
                      Findings *findings, Error *error)
{
    Query query = {.keys = *keys,
                   .hides_batch_files = !judging->has_summary,
                   .skips_doubtful = skips_doubtful,
                   .accepts = is_compared};
    for (size_t i = 0; judging->has_summary && i < judging->places.count; i++)
        keys_add(&query.keys, judging->places.items[i]);
    Table tables[SIDE_COUNT] = {0};
    bool ok = group_jobs(&judging->sides[OLD], &query, &tables[OLD], error) &&
              group_jobs(&judging->sides[NEW], &query, &tables[NEW], error);
    if (ok && query.keys.count > keys->count) {
        if (judging->sides[NEW].build->is_summary)
            drop_what_summary_lacks(tables, keys->count);
        table_roll_up(&tables[OLD], keys);
        table_roll_up(&tables[NEW], keys);
    }
    const Coverage coverage[SIDE_COUNT] = {coverage_of(judging, OLD), coverage_of(judging, NEW)};
    if (ok)
        pair_tables(tables, coverage, findings, judging->arena);
    table_release(&tables[OLD]);
    table_release(&tables[NEW]);
    return ok;
}

bool judging_begin(Judging *judging, Error *error)
{
    Findings totals = {0};
    bool ok = find_rows(judging, &judging->places, false, &totals, error);
    for (size_t i = 0; i < totals.count; i++) {
        const Finding *total = &totals.items[i];
        RowKey key = key_of(NULL, total->measure);
        Amount *unmatched = map_get(&judging->unmatched, MAP_KEY(key), SIDE_COUNT * sizeof(Amount));
        for (Side side = OLD; side < SIDE_COUNT; side++)
            if (total->values[other_side(side)] == AMOUNT_ABSENT)
                unmatched[side] = merge_values(total->measure->traits.merge, unmatched[side],
                                               total->values[side]);
    }
    free(totals.items);
    return ok;
}

/* Whether a change goes away without the files in which only the higher side has the metric. */
static bool rests_on_unmatched(const Judging *judging, const Finding *finding)
{
    RowKey key = key_of(NULL, finding->measure);
    const Amount *unmatched = map_find(&judging->unmatched, MAP_KEY(key));
    Side higher = finding_delta(finding) > 0 ? NEW : OLD;
    if (!unmatched || unmatched[higher] <= 0)
        return false;
    Finding without = *finding;
    without.values[higher] -= unmatched[higher];
    return threshold_verdict(&without, judging->thresholds) != finding->verdict;
}

/* Whether work that the lower side lacks could account for a change. */
static bool could_be_shortfall(const Judging *judging, const Finding *finding)
{
    const Shortfall *lower = &judging->shortfalls[finding_delta(finding) < 0 ? NEW : OLD];
    const Measure *measure = finding->measure;
    bool is_cost = measure->unit != UNIT_COUNT || string_is(measure->metric, "instructions");
    bool is_of_code = is_cost || string_starts_with(measure->pass, "IRModule.");
    return lower->lacks_jobs || (lower->skipped_code_generation && is_of_code);
}

/* `sound` is the same row without the doubtful modules, or NULL if that leaves nothing. */
static void judge_row(const Judging *judging, Finding *finding, const Finding *sound)
{
    RowVerdict sound_verdict =
        sound ? threshold_verdict(sound, judging->thresholds) : ROW_UNCHANGED;
    finding->verdict = threshold_verdict(finding, judging->thresholds);
    /* What a doubtful module lacks must not hide a regression in the others. */
    if (sound && sound_verdict == ROW_REGRESSED && finding->verdict != ROW_REGRESSED) {
        *finding = *sound;
        finding->verdict = ROW_REGRESSED;
    }
    if (finding->verdict <= ROW_IMPROVED &&
        ((sound_verdict != finding->verdict && could_be_shortfall(judging, finding)) ||
         rests_on_unmatched(judging, finding)))
        finding->verdict = ROW_INCONCLUSIVE;
}

bool judge_rows(const Judging *judging, const Keys *keys, Findings *findings, Error *error)
{
    bool has_shortfall = false;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        has_shortfall |= judging->shortfalls[side].lacks_jobs ||
                         judging->shortfalls[side].skipped_code_generation;
    size_t first = findings->count;
    Findings sound = {0};
    bool ok = find_rows(judging, keys, false, findings, error) &&
              (!has_shortfall || find_rows(judging, keys, true, &sound, error));

    Map sound_by_key = {0};
    for (size_t i = 0; i < sound.count; i++) {
        RowKey key = key_of(sound.items[i].names, sound.items[i].measure);
        *(Finding *)map_get(&sound_by_key, MAP_KEY(key), sizeof(Finding)) = sound.items[i];
    }
    for (size_t i = first; i < findings->count; i++) {
        RowKey key = key_of(findings->items[i].names, findings->items[i].measure);
        judge_row(judging, &findings->items[i], map_find(&sound_by_key, MAP_KEY(key)));
    }
    map_release(&sound_by_key);
    free(sound.items);
    return ok;
}

void judging_release(Judging *judging)
{
    map_release(&judging->unmatched);
}
