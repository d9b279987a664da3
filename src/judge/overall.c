#include "judge/overall.h"

#include <stdlib.h>

static void count_lone_jobs(const Judging *judging, bool is_counted)
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < judging->shortfalls[side].lone_count; i++)
            judging->shortfalls[side].lone_jobs[i]->is_counted = is_counted;
}

/* A place's cost is the first of its totals: time, if it has one. */
static void give_costs(const Judging *judging, const Findings *totals, Comparison *comparison)
{
    Map by_place = {0};
    for (size_t i = 0; i < totals->count; i++) {
        const Finding *total = &totals->items[i];
        const char *place[] = {total->names[KEY_MODULE], total->names[KEY_FILE]};
        const Finding **best = map_get(&by_place, MAP_KEY(place), sizeof *best);
        if (finding_delta(total) && design_trusts(judging->design, total->measure) &&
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
        comparison->is_partial |= exclusion->is_one_sided && !exclusion->cost_measure;
    }
    map_release(&by_place);
}

static int row_order(const void *left, const void *right)
{
    return measure_order(((const Finding *)left)->measure, ((const Finding *)right)->measure);
}

/* Work that is missing is never a speed-up. */
static void doubt_improvements(Comparison *comparison)
{
    for (size_t i = 0; comparison->is_partial && i < comparison->overall.count; i++)
        if (comparison->overall.items[i].verdict == ROW_IMPROVED)
            comparison->overall.items[i].verdict = ROW_INCONCLUSIVE;
}

bool judge_overall(const Judging *judging, Comparison *comparison, Error *error)
{
    Findings totals = {0};
    count_lone_jobs(judging, true);
    bool ok = judge_whole(judging, &comparison->overall, NULL, error) &&
              find_rows(judging, (Query){.keys = judging->places}, &totals, error);
    count_lone_jobs(judging, false);
    give_costs(judging, &totals, comparison);
    doubt_improvements(comparison);
    VECTOR_SORT(comparison->overall, row_order);
    free(totals.items);
    return ok;
}
