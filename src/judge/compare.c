#include "judge/compare.h"

#include <math.h>
#include <stdlib.h>

#include "judge/outcome.h"
#include "judge/unseen.h"
#include "judge/weigh.h"
#include "merge/tree_metric.h"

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
        /* Some rows have no file, so they need their module to be told apart. */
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

static int finding_order(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    bool is_whole = finding_is_whole(a);
    int order = ORDER(finding_is_whole(b), is_whole);
    if (!order && !is_whole)
        order = ORDER(a->verdict, b->verdict);
    order = order ? order : ORDER(measure_importance(a->measure), measure_importance(b->measure));
    if (!order && !is_whole)
        order = ORDER(fabs(finding_increase(b, b->evidence.drift)),
                      fabs(finding_increase(a, a->evidence.drift)));
    /* Counters can differ by less than a double tells. */
    if (!order && !is_whole)
        order = ORDER(amount_magnitude(finding_delta(b)), amount_magnitude(finding_delta(a)));
    for (Key key = 0; !order && key < KEY_COUNT; key++)
        order = string_order(a->names[key], b->names[key]);
    return order ? order : measure_order(a->measure, b->measure);
}

/* Builds with no work in common are comparable only if all of it is accounted for. */
static bool has_shared_value(const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->findings.count; i++)
        if (!finding_is_one_sided(&comparison->findings.items[i]))
            return comparison->matched_units || !comparison->is_partial;
    return false;
}

static bool explain_nothing(const Registry *registry, const Comparison *comparison, Error *error)
{
    bool is_any_wanted = false;
    for (size_t id = 0; id < registry_series_count(registry); id++)
        is_any_wanted |= registry_all_series(registry)[id]->measure->is_wanted;
    if (!is_any_wanted)
        return FAIL(error, SELECTION_MATCHES_NOTHING);
    if (comparison->matched_units && !comparison->findings.count &&
        !keys_have(&comparison->keys, KEY_PASS))
        return FAIL(
            error,
            "nothing to compare: passes overlap, and no row covers a whole job; add pass to --by");
    return FAIL(error, "nothing to compare: the two sides have no %s in common",
                comparison->matched_units ? "metric" : "complete module or file");
}

/* A place's cost is the first of its totals: time, if it has one. */
static bool give_costs(const Judging *judging, Comparison *comparison, Error *error)
{
    Findings totals = {0};
    Map by_place = {0};
    bool ok = find_rows(judging, (Query){.keys = judging->places},
                        jobs_with(judging, WORK_ONE_SIDED, 0, NULL), &totals, error);
    for (size_t i = 0; i < totals.count; i++) {
        const Finding *total = &totals.items[i];
        const char *place[] = {total->names[KEY_MODULE], total->names[KEY_FILE]};
        const Finding **best = map_get(&by_place, MAP_KEY(place), sizeof *best);
        if (finding_delta(total) && design_trusts(&judging->design, total->measure) &&
            (!*best || measure_order(total->measure, (*best)->measure) < 0))
            *best = total;
    }
    for (size_t i = 0; i < comparison->exclusions.count; i++) {
        Exclusion *exclusion = &comparison->exclusions.items[i];
        const char *place[] = {exclusion->module, exclusion->file};
        const Finding *const *best = map_find(&by_place, MAP_KEY(place));
        if (exclusion->is_one_sided && best && *best) {
            exclusion->cost_measure = (*best)->measure;
            exclusion->cost = amount_magnitude(finding_delta(*best));
        }
        /* No total has it. */
        comparison->is_partial |=
            exclusion->is_one_sided && (!exclusion->cost_measure || !comparison->overall.count);
    }
    map_release(&by_place);
    free(totals.items);
    return ok;
}

typedef struct {
    const Job *first;
    bool *is_present;
} Presence;

static void note_presence(const Job *job, const Measurements *measurements, void *context)
{
    const Presence *presence = context;
    for (size_t i = 0; i < measurements->count; i++)
        presence->is_present[job - presence->first] |=
            measurements->items[i].series->measure->is_wanted;
}

/* A summary has no row for a module in which nothing was selected. */
static bool match(Judging *judging, Comparison *comparison, Error *error)
{
    MatchRequest request = {judging->places, !comparison->method->is_literal, {0}};
    for (Side side = OLD; judging->has_summary && side < SIDE_COUNT; side++) {
        const Build *build = judging->sides[side].build;
        Presence presence = {build->jobs.items,
                             arena_alloc(judging->arena, (build->jobs.count + 1) * sizeof(bool))};
        if (!visit_counted_jobs(build, note_presence, &presence, error))
            return false;
        request.is_present[side] = presence.is_present;
    }
    judging->match = match_builds(judging->sides, &request, comparison);
    return weigh_begin(judging, error);
}

static void set_allowance(Judging *judging, Comparison *comparison)
{
    Amount points = judging->thresholds->growth;
    double source_percent;
    if (!comparison->difference.is_of_sources || points == AMOUNT_ABSENT)
        return;
    difference_source_percent(&comparison->difference, &source_percent);
    judging->allows_growth = comparison->allows_growth = true;
    judging->allowance = comparison->allowance =
        fmax(0, source_percent) + (double)amount_to_real(points);
}

static bool judge(Judging *judging, Comparison *comparison, Error *error)
{
    if (!match(judging, comparison, error))
        return false;
    set_allowance(judging, comparison);
    if (!weigh_rows(judging, &comparison->keys, NULL, &comparison->findings, comparison, error) ||
        (judging->match.has_one_sided && !give_costs(judging, comparison, error)) ||
        (!comparison->has_new_failure && !has_shared_value(comparison) &&
         !comparison_lacks_passes(comparison) &&
         !explain_nothing(judging->sides->build->registry, comparison, error)))
        return false;
    VECTOR_SORT(comparison->findings, finding_order);
    VECTOR_SORT(comparison->overall, finding_order);
    settings_compare(judging->sides, comparison);
    comparison_sort_caveats(comparison);
    comparison->lacks_new_work =
        comparison->is_partial && judging->match.shortfalls[NEW].lacks_jobs;
    bool ok = judge_unseen(judging->sides, judging->thresholds, comparison, error);
    comparison->verdict = outcome_of(comparison, false);
    comparison->gated_verdict = outcome_of(comparison, true);
    return ok;
}

static bool compare_settled(Repetitions sides[SIDE_COUNT], const Keys *shared,
                            const CompareOptions *options, Comparison *comparison, Error *error)
{
    Judging judging = {.sides = sides,
                       .places = places_of(shared),
                       .has_summary = comparison->is_summary[OLD] || comparison->is_summary[NEW],
                       .thresholds = &options->thresholds,
                       .budget = 1 / fmax(1, (double)options->comparison_count),
                       .arena = &comparison->arena};
    for (Side side = OLD; side < SIDE_COUNT; side++)
        judging.is_narrowed |=
            judging.has_summary || (sides[side].build->selection && *sides[side].build->selection);
    design_init(&judging.design, sides, options->thresholds_only, comparison);
    judging.race = settings_race(sides, comparison->method);
    bool ok = judge(&judging, comparison, error) &&
              options->explain(&judging, options->has_details, comparison, error);
    map_release(&judging.lacked);
    design_release(&judging.design);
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
    ok = ok && compare_settled(sides, &shared, options, comparison, error);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        comparison->repetitions[side] = repetitions_count(&sides[side]);
        comparison->sample_counts[side] = sides[side].runs.count;
        repetitions_release(&sides[side]);
    }
    return ok;
}
