#include "judge/weigh.h"

#include <stdlib.h>

#include "judge/evidence.h"
#include "judge/readings.h"
#include "judge/verdict.h"

enum { ALL_WORK = WORK_MATCHED | WORK_ONE_SIDED };

static FindingKey metric_key(const Measure *measure)
{
    return finding_key(&(Finding){.measure = measure}, measure->metric);
}

static void put_in_doubt(Judging *judging, JobSet jobs)
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < judging->sides[side].build->jobs.count; i++)
            judging->match.standing[side][i] |= jobs.has[side][i] ? WORK_DOUBTFUL : 0;
}

bool weigh_begin(Judging *judging, Error *error)
{
    Findings totals = {0};
    Map places = {0};
    bool ok = find_rows(judging, (Query){.keys = judging->places, .adds_passes = true},
                        jobs_with(judging, WORK_MATCHED, 0, NULL), &totals, error);
    for (size_t i = 0; ok && i < totals.count; i++) {
        const Finding *total = &totals.items[i];
        if (!finding_is_one_sided(total) || !finding_delta(total) ||
            !measure_is_cost(total->measure))
            continue;
        FindingKey metric = metric_key(total->measure);
        const char *place[] = {total->names[KEY_MODULE], total->names[KEY_FILE]};
        bool *is_lacked = map_get(&judging->lacked, MAP_KEY(metric), sizeof(bool[SIDE_COUNT]));
        is_lacked[total->values[OLD] == AMOUNT_ABSENT ? OLD : NEW] = true;
        map_get(&places, MAP_KEY(place), 1);
    }
    if (places.count)
        put_in_doubt(judging, jobs_with(judging, WORK_MATCHED, 0, &places));
    map_release(&places);
    free(totals.items);
    return ok;
}

/* Passes that only explain must add up to the whole. Others are compared like with like. */
unsigned weigh_parts_standing(const Judging *judging, const Keys *keys)
{
    return judging->allows_growth && keys_are_pass(keys) ? ALL_WORK : WORK_MATCHED;
}

static bool covers_jobs(const Measure *measure)
{
    return measure->traits.root_rank || measure->traits.headline;
}

static bool is_root(const Series *series, const void *judging)
{
    return covers_jobs(series->measure) && is_compared(series, judging);
}

static bool is_part(const Series *series, const void *judging)
{
    return !covers_jobs(series->measure) && is_compared(series, judging);
}

static void set_scope(Findings *rows, size_t first, Scope scope)
{
    for (size_t i = first; i < rows->count; i++)
        rows->items[i].scope = scope;
}

/* A summary's passes are never added up, so there the wrapper's own rows are the whole build's. */
static bool find_roots(const Judging *judging, const Keys *keys, JobSet jobs, Findings *rows,
                       Error *error)
{
    size_t whole = rows->count;
    bool ok = find_rows(judging, (Query){.keys = *keys, .accepts = is_root}, jobs, rows, error);
    for (size_t i = whole; i < rows->count; i++) {
        const Measure *measure = rows->items[i].measure;
        bool is_whole = measure->traits.headline || (!whole && string_is(measure->pass, JOB_PASS));
        rows->items[i].scope = is_whole ? SCOPE_WHOLE : whole ? SCOPE_REPEAT : SCOPE_ROOT;
    }
    return ok;
}

static bool is_cpu_time(const Series *series, const void *unused)
{
    (void)unused;
    return string_is(series->measure->pass, JOB_PASS) && series->measure->traits.kind == KIND_CPU;
}

/* Of the jobs that have none of the bits `none`. */
static bool find_evidence(const Judging *judging, const Keys *keys, unsigned none,
                          const Map *places, Findings *rows, Resolution *resolution, Error *error)
{
    JobSet all = jobs_with(judging, ALL_WORK, none, places);
    bool are_same =
        !judging->match.has_one_sided || weigh_parts_standing(judging, keys) == ALL_WORK;
    JobSet parts = are_same ? all : jobs_with(judging, WORK_MATCHED, none, places);
    bool is_by_pass = keys_are_pass(keys);
    bool ok = (judging->has_summary && keys_have(keys, KEY_PASS)) ||
              find_rows(judging, (Query){0}, all, rows, error);
    ok = ok && (!is_by_pass || find_roots(judging, keys, all, rows, error));
    size_t first = rows->count;
    if (ok && judging->allows_growth && findings_lead(rows))
        ok = find_rows(judging, (Query){.accepts = is_cpu_time},
                       jobs_with(judging, WORK_MATCHED, none | WORK_EDITED, places), rows, error);
    set_scope(rows, first, SCOPE_UNEDITED);
    first = rows->count;
    ok = ok && (!keys->count ||
                find_rows(judging, (Query){.keys = *keys, .accepts = is_by_pass ? is_part : NULL},
                          parts, rows, error));
    set_scope(rows, first, SCOPE_PART);
    return ok && evidence_gather(judging, keys, parts, rows, resolution, error);
}

/* Whether work that a side lacks could make this row too low there. */
static bool may_fall_short(const Judging *judging, const Measure *measure, Side side)
{
    const Shortfall *shortfall = &judging->match.shortfalls[side];
    FindingKey metric = metric_key(measure);
    const bool *is_lacked = map_find(&judging->lacked, MAP_KEY(metric));
    bool needs_code = measure->traits.root_rank || measure->traits.flags & TRAIT_NEEDS_CODE;
    return shortfall->lacks_jobs || (is_lacked && is_lacked[side]) ||
           (shortfall->lacks_passes && !string_is(measure->pass, JOB_PASS)) ||
           (shortfall->skipped_code_generation && needs_code);
}

static bool has_shortfall(const Judging *judging)
{
    const Shortfall *shortfalls = judging->match.shortfalls;
    for (const Shortfall *own = shortfalls; own < shortfalls + SIDE_COUNT; own++)
        if (own->lacks_jobs || own->lacks_passes || own->skipped_code_generation)
            return true;
    return judging->lacked.count;
}

/* 1 or -1 for a row that is shown to have moved for the worse or for the better. Else 0. */
static int way_of(const Finding *row)
{
    Direction direction = row->measure->traits.direction;
    if (row->evidence.shows < SHOWS_RELATIVE_CHANGE || finding_is_one_sided(row) ||
        direction == DIRECTION_NEUTRAL)
        return 0;
    return row->evidence.is_rise == (direction == DIRECTION_LOWER) ? 1 : -1;
}

/* `sound` is the same row without the doubtful work, or NULL if that leaves nothing. Work that is
 * missing is in a total only to show that the build is worse even so. */
static void choose_row(const Judging *judging, Finding *row, const Finding *sound)
{
    int way = way_of(row);
    row->evidence.may_lack_work =
        way && may_fall_short(judging, row->measure, row->evidence.is_rise ? OLD : NEW);
    if (!sound)
        return;
    bool may_hide =
        may_fall_short(judging, row->measure, OLD) || may_fall_short(judging, row->measure, NEW);
    bool has_gap = judging->match.has_missing_work && way <= 0 && row->scope != SCOPE_PART;
    if (has_gap || sound_row_stands_in(way, way_of(sound), may_hide, row->evidence.may_lack_work)) {
        bool differs = memcmp(sound->values, row->values, sizeof row->values) != 0;
        *row = *sound;
        row->omits_doubtful = differs;
    }
}

static void choose_rows(const Judging *judging, Findings *rows, const Findings *sound)
{
    Map by_key = {0};
    for (size_t i = 0; i < sound->count; i++) {
        FindingKey key = finding_key(&sound->items[i], sound->items[i].measure->metric);
        *(const Finding **)map_get(&by_key, MAP_KEY(key), sizeof(void *)) = &sound->items[i];
    }
    for (size_t i = 0; i < rows->count; i++) {
        FindingKey key = finding_key(&rows->items[i], rows->items[i].measure->metric);
        const Finding *const *found = map_find(&by_key, MAP_KEY(key));
        /* Code is counted at whichever job delivers it, so only its whole sum means anything. */
        bool has_sound = found && rows->items[i].measure->traits.kind != KIND_CODE;
        choose_row(judging, &rows->items[i], has_sound ? *found : NULL);
    }
    map_release(&by_key);
}

/* The user's selection comes last, so that it changes no verdict. */
static void keep_wanted(Findings *rows, Finding *unedited)
{
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const Finding *row = &rows->items[i];
        if (row->measure->is_wanted && row->scope != SCOPE_UNEDITED)
            rows->items[kept++] = *row;
        else if (row->measure->is_wanted && unedited)
            *unedited = *row;
    }
    rows->count = kept;
}

static void judge_overall(const Judging *judging, const Findings *rows, Findings *overall)
{
    for (size_t i = 0; judging->match.has_one_sided && i < rows->count; i++)
        if (finding_is_whole(&rows->items[i]))
            VECTOR_PUSH(*overall, rows->items[i]);
    choose_rows(judging, overall, &(Findings){0});
    verdict_of_rows(judging, overall);
    keep_wanted(overall, NULL);
}

bool weigh_rows(const Judging *judging, const Keys *keys, const Map *places, Findings *rows,
                Comparison *comparison, Error *error)
{
    Findings sound = {0};
    Resolution unused;
    bool ok = find_evidence(judging, keys, 0, places, rows,
                            comparison ? &comparison->resolution : &unused, error) &&
              (!has_shortfall(judging) ||
               find_evidence(judging, keys, WORK_DOUBTFUL, places, &sound, &unused, error));
    if (ok && comparison)
        judge_overall(judging, rows, &comparison->overall);
    if (ok) {
        choose_rows(judging, rows, &sound);
        verdict_of_rows(judging, rows);
    }
    keep_wanted(rows, comparison ? &comparison->unedited : NULL);
    free(sound.items);
    return ok;
}
