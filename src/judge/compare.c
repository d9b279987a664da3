#include "judge/compare.h"

#include <math.h>
#include <stdlib.h>

#include "judge/cause.h"
#include "judge/overall.h"
#include "judge/races.h"
#include "judge/unseen.h"
#include "judge/verdict.h"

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

/* The whole build's rows come first. */
static void mark_namesakes(Findings *findings)
{
    size_t count = 0;
    while (count < findings->count && findings->items[count].is_whole)
        count++;
    for (Finding *row = findings->items; row < findings->items + count; row++) {
        const char *words = row->measure->traits.headline;
        for (const Finding *other = findings->items; words && other < findings->items + count;
             other++) {
            if (string_order(catalogue_metric_label(other->measure->metric), words) != 0)
                continue;
            row->has_namesake = true;
            /* A compiler counts its files' bytes, which a longer path in them changes too. */
            if (string_is(other->measure->metric, CODE_METRIC) && other->verdict == ROW_UNCHANGED &&
                finding_has_moved(row))
                row->verdict = ROW_CHANGED;
        }
    }
}

static int finding_order(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    int order = ORDER(b->is_whole, a->is_whole);
    if (!order && !a->is_whole)
        order = ORDER(a->verdict, b->verdict);
    order = order ? order : ORDER(measure_importance(a->measure), measure_importance(b->measure));
    if (!order && !a->is_whole)
        order = ORDER(fabs(finding_increase(b, b->drift)), fabs(finding_increase(a, a->drift)));
    /* Counters can differ by less than a double tells. */
    if (!order && !a->is_whole)
        order = ORDER(amount_magnitude(finding_delta(b)), amount_magnitude(finding_delta(a)));
    for (Key key = 0; !order && key < KEY_COUNT; key++)
        order = string_order(a->names[key], b->names[key]);
    return order ? order : measure_order(a->measure, b->measure);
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

static bool judge_matched(const Judging *judging, Comparison *comparison, Error *error)
{
    const Keys *keys = &comparison->keys;
    Findings *findings = &comparison->findings;
    bool has_roots = !judging->has_summary || !keys_have(keys, KEY_PASS);
    bool ok = !has_roots || judge_whole(judging, findings, &comparison->resolution, error);
    bool has_whole_rows = findings->count;
    ok = ok && (!keys->count || judge_rows(judging, keys, findings, error)) &&
         (comparison->has_new_failure || has_shared_value(comparison) ||
          explain_nothing(comparison, error));
    for (size_t i = 0; i < findings->count; i++)
        mark_whole_build(comparison, &findings->items[i], has_whole_rows);
    VECTOR_SORT(*findings, finding_order);
    if (findings->count)
        mark_namesakes(findings);
    return ok;
}

static bool judge(Repetitions sides[SIDE_COUNT], const Keys *shared, const CompareOptions *options,
                  Comparison *comparison, Error *error)
{
    Design design;
    design_init(&design, sides, options->thresholds_only, comparison);
    comparison->method = design.method;
    Judging judging = {.sides = sides,
                       .places = places_of(shared),
                       .design = &design,
                       .thresholds = &options->thresholds,
                       .arena = &comparison->arena,
                       .has_summary = comparison->is_summary[OLD] || comparison->is_summary[NEW]};
    match_builds(sides, &judging.places, comparison, judging.shortfalls);
    bool has_lone = judging.shortfalls[OLD].lone_count || judging.shortfalls[NEW].lone_count;
    /* The overall total repeats the whole build's tests, on mostly the same readings. */
    judging.budget = 1 / fmax(1, (double)options->comparison_count) / (has_lone ? 1.5 : 1);

    bool ok = judging_begin(&judging, error) && judge_matched(&judging, comparison, error) &&
              (!has_lone || judge_overall(&judging, comparison, error));
    compare_settings(sides, comparison);
    allow_for_races(sides, comparison);
    comparison_sort_caveats(comparison);
    ok = ok && judge_unseen(sides, &options->thresholds, comparison, error);
    comparison->verdict = verdict_of(comparison, false);
    comparison->gated_verdict = verdict_of(comparison, true);
    ok = ok && explain_changes(&judging, options->has_details, comparison, error);
    judging_release(&judging);
    design_release(&design);
    return ok;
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
        /* The warning about a divisor names no side, so once is enough. */
        message_mute_warnings(options->has_warned[side] || sides[OLD].lacks_repetitions);
        ok = repetitions_settle(&sides[side], &builds[side], options->divide_by, error);
        message_mute_warnings(false);
        comparison->is_summary[side] = builds[side].is_summary;
    }
    ok = ok && judge(sides, &shared, options, comparison, error);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        comparison->repetitions[side] = repetitions_count(&sides[side]);
        comparison->sample_counts[side] = sides[side].runs.count;
        repetitions_release(&sides[side]);
    }
    return ok;
}
