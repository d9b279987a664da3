#include "judge/compare.h"

#include <stdlib.h>

#include "judge/attribute.h"
#include "judge/match.h"
#include "judge/pairing.h"
#include "judge/threshold.h"
#include "merge/group.h"

typedef struct {
    const CompareOptions *options;
    Comparison *comparison;
    Repetitions sides[SIDE_COUNT];
    Shortfall shortfalls[SIDE_COUNT];
    bool has_summary;
    /* The keys that both sides have. */
    Keys shared;
} Judging;

static bool side_has_key(const Build *build, Key key)
{
    return !build->is_summary || keys_have(&build->summary_keys, key);
}

/* A summary's passes and entities cannot be added up or taken apart, so they fix the rows. */
static bool check_fixed_key(const Build builds[SIDE_COUNT], const Keys *rows, Key key, Error *error)
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        if (builds[side].is_summary && side_has_key(&builds[side], key) && !keys_have(rows, key))
            return FAIL(error,
                        "the %s summary has a row for each %s, and those cannot be added up; "
                        "compare by %s on both sides",
                        side_names[side], key_names[key], key_names[key]);
    return true;
}

static bool choose_keys(Judging *judging, const Build builds[SIDE_COUNT], Error *error)
{
    Keys *rows = &judging->comparison->keys;
    for (Key key = KEY_MODULE; key <= KEY_ENTITY; key++)
        if (side_has_key(&builds[OLD], key) && side_has_key(&builds[NEW], key))
            keys_add(&judging->shared, key);
    *rows = judging->options->keys;
    for (size_t i = 0; i < rows->count; i++)
        if (!keys_have(&judging->shared, rows->items[i]))
            return FAIL(error, "cannot compare by %s: a summary lacks that column",
                        key_names[rows->items[i]]);
    if (!rows->count && !keys_have(&judging->shared, KEY_PASS))
        *rows = judging->shared;
    else if (!rows->count)
        keys_add(rows, KEY_PASS);
    return check_fixed_key(builds, rows, KEY_PASS, error) &&
           check_fixed_key(builds, rows, KEY_ENTITY, error);
}

static Keys places_of(const Keys *keys)
{
    Keys places = {0};
    for (Key key = KEY_MODULE; key <= KEY_FILE; key++)
        if (keys_have(keys, key))
            keys_add(&places, key);
    return places;
}

static bool is_compared(const Series *series, const void *unused)
{
    (void)unused;
    return !(series->measure->traits.flags & TRAIT_DERIVED);
}

/* Beside a summary, the other side is first averaged as the summary was, so that a build equals
 * its own summary to the last digit. */
static bool merge_side(const Judging *judging, Side side, const Keys *keys, Table *table,
                       Error *error)
{
    Query query = {
        .keys = *keys, .hides_batch_files = !judging->has_summary, .accepts = is_compared};
    for (Key key = KEY_MODULE; judging->has_summary && key <= KEY_FILE; key++)
        if (keys_have(&judging->shared, key))
            keys_add(&query.keys, key);
    if (!group_jobs(&judging->sides[side], &query, table, error))
        return false;
    if (query.keys.count > keys->count)
        table_roll_up(table, keys);
    judging->comparison->sample_counts[side] = table->sample_count;
    return true;
}

static bool add_findings(const Judging *judging, const Keys *keys, Error *error)
{
    const Build *old = judging->sides[OLD].build;
    const Build *new = judging->sides[NEW].build;
    /* A summary may have been cut down by --top or a selection. That can make a rise from zero
     * appear, which is the safe mistake, but must never make an improvement. */
    const bool is_whole[SIDE_COUNT] = {!old->is_filtered, !new->is_filtered && !new->is_summary};
    Table tables[SIDE_COUNT] = {0};
    bool ok = merge_side(judging, OLD, keys, &tables[OLD], error) &&
              merge_side(judging, NEW, keys, &tables[NEW], error);
    if (ok)
        pair_tables(tables, is_whole, &judging->comparison->findings, &judging->comparison->arena);
    table_release(&tables[OLD]);
    table_release(&tables[NEW]);
    return ok;
}

/* Whether work that a side lacks could account for the change. */
static bool is_in_doubt(const Judging *judging, const Finding *finding)
{
    const Shortfall *lower = &judging->shortfalls[finding_delta(finding) < 0 ? NEW : OLD];
    const Measure *measure = finding->measure;
    bool is_cost = measure->unit != UNIT_COUNT || string_is(measure->metric, "instructions");
    bool is_of_code = is_cost || string_starts_with(measure->pass, "IRModule.");
    return lower->lacks_jobs || (lower->skipped_code_generation && is_of_code);
}

static void judge_finding(const Judging *judging, Finding *finding, bool has_whole_rows)
{
    const Traits *traits = &finding->measure->traits;
    bool is_pass_total = finding->names[KEY_PASS] && judging->comparison->keys.count == 1;
    finding->is_whole |= is_pass_total && traits->headline;
    finding->repeats_whole = is_pass_total && traits->root_rank && has_whole_rows;
    finding->verdict = threshold_verdict(finding, &judging->options->thresholds);
    if (finding->verdict <= ROW_IMPROVED && is_in_doubt(judging, finding))
        finding->verdict = ROW_INCONCLUSIVE;
}

/* Time leads, then instructions, then memory and size, then the other counters. */
static int importance(const Measure *measure)
{
    if (measure->unit == UNIT_SECONDS)
        return 0;
    return string_is(measure->metric, "instructions") ? 1 : measure->unit == UNIT_BYTES ? 2 : 3;
}

static int finding_order(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    int order = ORDER(b->is_whole, a->is_whole);
    if (!order && !a->is_whole)
        order = ORDER(a->verdict, b->verdict);
    order = order ? order : ORDER(importance(a->measure), importance(b->measure));
    if (!order && !a->is_whole)
        order = ORDER(amount_magnitude(finding_delta(b)), amount_magnitude(finding_delta(a)));
    for (Key key = 0; !order && key < KEY_COUNT; key++)
        order = string_order(a->names[key], b->names[key]);
    order = order ? order : catalogue_metric_order(a->measure->metric, b->measure->metric);
    return order ? order : ORDER(a->measure->unit, b->measure->unit);
}

static Verdict verdict_of(const Comparison *comparison, bool only_gated)
{
    static const Verdict by_row[ROW_VERDICT_COUNT] = {
        [ROW_REGRESSED] = VERDICT_REGRESSION,
        [ROW_IMPROVED] = VERDICT_IMPROVEMENT,
        [ROW_INCONCLUSIVE] = VERDICT_INCONCLUSIVE,
    };
    Verdict verdict = comparison->has_new_failure ? VERDICT_REGRESSION
                      : comparison->is_partial    ? VERDICT_INCONCLUSIVE
                                                  : VERDICT_NO_CHANGE;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *finding = &comparison->findings.items[i];
        bool counts = finding->measure->traits.direction != DIRECTION_NEUTRAL &&
                      (!only_gated || finding->measure->gates);
        if (counts && by_row[finding->verdict] > verdict)
            verdict = by_row[finding->verdict];
    }
    return verdict;
}

static bool has_shared_value(const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Amount *values = comparison->findings.items[i].values;
        if (values[OLD] != AMOUNT_ABSENT && values[NEW] != AMOUNT_ABSENT)
            return true;
    }
    return false;
}

static bool judge(Judging *judging, Error *error)
{
    Comparison *comparison = judging->comparison;
    const Keys *keys = &comparison->keys;
    Keys places = places_of(&judging->shared);
    match_builds(judging->sides, &places, comparison, judging->shortfalls);

    bool has_roots = !judging->has_summary || !keys_have(keys, KEY_PASS);
    if (has_roots && !add_findings(judging, &(Keys){0}, error))
        return false;
    size_t whole_count = comparison->findings.count;
    if (keys->count && !add_findings(judging, keys, error))
        return false;
    if (!comparison->has_new_failure && !has_shared_value(comparison))
        return FAIL(error, "nothing to compare: the two sides have no %s in common",
                    comparison->matched_units ? "metric" : "complete module or file");

    for (size_t i = 0; i < comparison->findings.count; i++) {
        comparison->findings.items[i].is_whole = i < whole_count;
        judge_finding(judging, &comparison->findings.items[i], whole_count > 0);
    }
    VECTOR_SORT(comparison->findings, finding_order);
    comparison->verdict = verdict_of(comparison, false);
    comparison->gated_verdict = verdict_of(comparison, true);
    bool is_by_pass = keys->count == 1 && keys->items[0] == KEY_PASS;
    return !is_by_pass || comparison->matched_units < 2 ||
           attribute_changes(judging->sides, &places, comparison, error);
}

/* Two files that were named are meant to be compared, whatever they are called. */
static void match_named_files(Build builds[SIDE_COUNT])
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        if (!builds[side].is_one_named_file || builds[side].jobs.count != 1)
            return;
    builds[OLD].jobs.items->module = builds[NEW].jobs.items->module;
    builds[OLD].jobs.items->file = builds[NEW].jobs.items->file;
}

bool compare_builds(Build builds[SIDE_COUNT], const CompareOptions *options, Comparison *comparison,
                    Error *error)
{
    Judging judging = {.options = options,
                       .comparison = comparison,
                       .has_summary = builds[OLD].is_summary || builds[NEW].is_summary};
    match_named_files(builds);
    bool ok = choose_keys(&judging, builds, error);
    for (Side side = OLD; ok && side < SIDE_COUNT; side++) {
        ok = repetitions_settle(&judging.sides[side], &builds[side], options->divide_by, error);
        comparison->repetitions[side] = repetitions_count(&judging.sides[side]);
        comparison->is_summary[side] = builds[side].is_summary;
    }
    ok = ok && judge(&judging, error);
    repetitions_release(&judging.sides[OLD]);
    repetitions_release(&judging.sides[NEW]);
    return ok;
}
