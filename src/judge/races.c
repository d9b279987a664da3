#include "judge/races.h"

#include <math.h>

#include "base/words.h"
#include "judge/luck.h"
#include "judge/readings.h"

/* A job that indexes a system module loads all of its declarations. */
#define TELLTALE "Sema.NumDeclsDeserialized"

/* What else that moves, and at most how far for each declaration. In builds of swift-log,
 * swift-system and swift-argument-parser it was 539, 12, 0.8 and 0.02. */
static const struct {
    const char *counters;
    double per_declaration;
} indexing[] = {
    {"AST.NumASTBytesAllocated", 1024},
    {"Sema.NamedLazyMemberLoad*", 16},
    {"AST.ImportSet* AST.ModuleShadow* AST.ModuleVisibility* AST.NumModuleLookup* "
     "AST.NumTotalClangImportedEntities Sema.*Deserialized Sema.Num*Lazy* "
     "Sema.NumRequirementMachine* Sema.NumConformancePathsRecorded",
     1},
    {"Sema.NumConstraintScopes Sema.NumLeafScopes", 0.1},
};

/* Indexing also spends time in these, by up to so many times the telltale's percentage. */
#define INDEXING_TIMERS "swift.build-rewrite-system swift.import-clang-decl"
#define TIMER_GAIN 2
/* The job that indexes has the peak of memory, which is 3% higher if it filled the cache too. */
#define PEAK_REACH 0.05

/* What the telltale says: how far apart its readings lie, and its change as a part of itself. */
typedef struct {
    double range, change;
} Race;

/* Rows may be by module or file, and each then has its own telltale. */
static Race *race_at(Map *races, const Finding *row)
{
    const char *place[] = {row->names[KEY_MODULE], row->names[KEY_FILE]};
    return map_get(races, MAP_KEY(place), sizeof(Race));
}

static bool shows_cache_race(const Finding *row)
{
    return string_is(row->measure->pass, "swift.Import resolution") && row->luck &&
           row->luck->passed_size > row->luck->weights[BY_SIZE].total / 2;
}

/* How far apart the telltale's readings lie, on either side. No race was seen to double it. */
static double range_of(const Finding *row, const Design *design)
{
    double least = INFINITY;
    double most = 0;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        for (size_t run = 0; run < design->runs[side]; run++) {
            least = fmin(least, reading_of(row, side, run));
            most = fmax(most, reading_of(row, side, run));
        }
    }
    return fmin(most - least, least);
}

/* A lone job has no rival. */
static bool has_rival_indexers(const Repetitions *side)
{
    const Jobs *jobs = &side->build->jobs;
    size_t count = 0;
    for (size_t i = 0; i < jobs->count; i++)
        count += jobs->items[i].is_counted &&
                 string_order(jobs->items[i].settings[SETTING_RACE], RACE_INDEX) == 0;
    return count > side->runs.count;
}

/* The largest change in a row that the race could explain; NAN for one that it leaves alone. */
static double reach_in(const Finding *row, const Race *race)
{
    const Measure *measure = row->measure;
    for (size_t i = 0; i < COUNT_OF(indexing); i++)
        if (word_matches(measure->pass, indexing[i].counters))
            return race->range * indexing[i].per_declaration;
    double old = finding_value(row, OLD);
    if (string_is(measure->pass, JOB_PASS) && string_is(measure->metric, "rss"))
        return PEAK_REACH * old;
    bool follows = word_matches(measure->pass, INDEXING_TIMERS) && !row->follows_whole &&
                   race->change * finding_increase(row, row->drift) > 0;
    return follows ? TIMER_GAIN * fabs(race->change) * old : (double)NAN;
}

/* Leaves unconfirmed each change that the race could explain. False if it touches none. */
static bool excuse_changes(Findings *rows, Map *races)
{
    bool is_touched = false;
    for (size_t i = 0; i < rows->count; i++) {
        Finding *row = &rows->items[i];
        double reach = finding_has_moved(row) ? reach_in(row, race_at(races, row)) : (double)NAN;
        is_touched |= !isnan(reach);
        if (fabs(finding_increase(row, row->drift)) <= reach) {
            row->verdict = ROW_INCONCLUSIVE;
            row->drift = 0;
            row->is_noisy = row->is_suspect = row->is_raced = true;
        }
    }
    return is_touched;
}

static void warn(Comparison *comparison, const char *reason)
{
    VECTOR_PUSH(
        comparison->warnings,
        ((Exclusion){.reason = reason, .detail = "stats-collect --steady", .is_harmless = true}));
}

void allow_for_races(const Repetitions sides[SIDE_COUNT], const Design *design,
                     Comparison *comparison)
{
    if (design->method != METHOD_REPETITIONS && design->method != METHOD_SINGLE_RUN)
        return;
    bool raced_for_cache = false;
    bool varies = false;
    Map races = {0};
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        double old = finding_value(row, OLD);
        raced_for_cache |= shows_cache_race(row);
        if (string_is(row->measure->pass, TELLTALE) && old > 0) {
            *race_at(&races, row) = (Race){range_of(row, design), finding_increase(row, 0) / old};
            varies |= row->basis == BASIS_TEST;
        }
    }
    bool may_race = varies || has_rival_indexers(&sides[OLD]) || has_rival_indexers(&sides[NEW]);
    bool is_touched = may_race && excuse_changes(&comparison->findings, &races);
    map_release(&races);
    if (raced_for_cache)
        warn(comparison, "Swift's jobs raced to fill the module cache, which adds noise; use");
    if (varies || is_touched)
        warn(comparison, "Swift's counts depend on which jobs get to index system modules; use");
}
