#include "judge/compare.h"

#include <stdlib.h>

#include "judge/attribute.h"
#include "judge/rows.h"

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

static bool choose_keys(const Build builds[SIDE_COUNT], const Keys *asked, Keys *shared, Keys *rows,
                        Error *error)
{
    for (Key key = KEY_MODULE; key <= KEY_ENTITY; key++)
        if (side_has_key(&builds[OLD], key) && side_has_key(&builds[NEW], key))
            keys_add(shared, key);
    *rows = (Keys){0};
    for (size_t i = 0; i < asked->count; i++) {
        /* Swift's rows have no file, so they need their module to be told apart. */
        if (asked->items[i] == KEY_FILE && keys_have(shared, KEY_MODULE))
            keys_add(rows, KEY_MODULE);
        keys_add(rows, asked->items[i]);
    }
    for (size_t i = 0; i < rows->count; i++)
        if (!keys_have(shared, rows->items[i]))
            return FAIL(error, "cannot compare by %s: a summary lacks that column",
                        key_names[rows->items[i]]);
    if (!rows->count && !keys_have(shared, KEY_PASS))
        *rows = *shared;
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

static void mark_whole_build(const Comparison *comparison, Finding *finding, bool has_whole_rows)
{
    const Traits *traits = &finding->measure->traits;
    bool is_pass_total = finding->names[KEY_PASS] && comparison->keys.count == 1;
    finding->is_whole |= is_pass_total && traits->headline;
    finding->repeats_whole = is_pass_total && traits->root_rank && has_whole_rows;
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
    bool is_partial = comparison->is_partial || comparison->warnings.count;
    Verdict verdict = comparison->has_new_failure ? VERDICT_REGRESSION
                      : is_partial                ? VERDICT_INCONCLUSIVE
                                                  : VERDICT_NO_CHANGE;
    bool has_total_time = false;
    bool has_added_time = false;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *finding = &comparison->findings.items[i];
        const Measure *measure = finding->measure;
        bool counts =
            measure->traits.direction != DIRECTION_NEUTRAL && (!only_gated || measure->gates);
        if (counts && by_row[finding->verdict] > verdict)
            verdict = by_row[finding->verdict];
        has_total_time |= measure->unit == UNIT_SECONDS && measure->traits.root_rank &&
                          finding->verdict != ROW_ADDED;
        has_added_time |= measure->unit == UNIT_SECONDS && counts && finding->verdict == ROW_ADDED;
    }
    /* Only a total can tell a new pass from one that was renamed. */
    return has_added_time && !has_total_time && verdict < VERDICT_INCONCLUSIVE
               ? VERDICT_INCONCLUSIVE
               : verdict;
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

static bool explain_nothing(const Comparison *comparison, Error *error)
{
    if (comparison->matched_units && !comparison->findings.count &&
        !keys_have(&comparison->keys, KEY_PASS))
        return FAIL(
            error,
            "nothing to compare: passes overlap, and no row covers a whole job; add pass to --by");
    return FAIL(error, "nothing to compare: the two sides have no %s in common",
                comparison->matched_units ? "metric" : "complete module or file");
}

static bool judge(Repetitions sides[SIDE_COUNT], const Keys *shared, const Thresholds *thresholds,
                  Comparison *comparison, Error *error)
{
    const Keys *keys = &comparison->keys;
    Judging judging = {.sides = sides,
                       .places = places_of(shared),
                       .thresholds = thresholds,
                       .arena = &comparison->arena,
                       .has_summary = comparison->is_summary[OLD] || comparison->is_summary[NEW]};
    match_builds(sides, &judging.places, comparison, judging.shortfalls);

    bool has_roots = !judging.has_summary || !keys_have(keys, KEY_PASS);
    bool ok = judging_begin(&judging, error) &&
              (!has_roots || judge_rows(&judging, &(Keys){0}, &comparison->findings, error));
    size_t whole_count = comparison->findings.count;
    ok = ok && (!keys->count || judge_rows(&judging, keys, &comparison->findings, error)) &&
         (comparison->has_new_failure || has_shared_value(comparison) ||
          explain_nothing(comparison, error));
    judging_release(&judging);
    if (!ok)
        return false;

    for (size_t i = 0; i < comparison->findings.count; i++) {
        comparison->findings.items[i].is_whole = i < whole_count;
        mark_whole_build(comparison, &comparison->findings.items[i], whole_count > 0);
    }
    VECTOR_SORT(comparison->findings, finding_order);
    comparison->verdict = verdict_of(comparison, false);
    comparison->gated_verdict = verdict_of(comparison, true);
    bool is_by_pass = keys->count == 1 && keys->items[0] == KEY_PASS;
    return !is_by_pass || comparison->matched_units < 2 ||
           attribute_changes(sides, &judging.places, comparison, error);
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
    Repetitions sides[SIDE_COUNT] = {0};
    Keys shared = {0};
    match_named_files(builds);
    bool ok = choose_keys(builds, &options->keys, &shared, &comparison->keys, error);
    for (Side side = OLD; ok && side < SIDE_COUNT; side++) {
        ok = repetitions_settle(&sides[side], &builds[side], options->divide_by, error);
        comparison->repetitions[side] = repetitions_count(&sides[side]);
        comparison->sample_counts[side] = sides[side].runs.count;
        comparison->is_summary[side] = builds[side].is_summary;
    }
    ok = ok && judge(sides, &shared, &options->thresholds, comparison, error);
    repetitions_release(&sides[OLD]);
    repetitions_release(&sides[NEW]);
    return ok;
}
