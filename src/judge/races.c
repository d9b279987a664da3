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

/* Zero for a row that indexing leaves alone. */
static double per_declaration(const Finding *row)
{
    for (size_t i = 0; i < COUNT_OF(indexing); i++)
        if (word_matches(row->measure->pass, indexing[i].counters))
            return indexing[i].per_declaration;
    return 0;
}

static bool shows_cache_race(const Finding *row)
{
    return string_is(row->measure->pass, "swift.Import resolution") && row->luck &&
           row->luck->passed_size > row->luck->weights[BY_SIZE].total / 2;
}

/* How far apart the telltale's readings lie, on either side. No race was seen to double it. */
static double reach_of(const Finding *row, const Design *design)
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

/* Leaves unconfirmed each change within `reach` declarations' worth. False if none had moved. */
static bool excuse_counters(Findings *rows, double reach)
{
    bool has_moved = false;
    for (size_t i = 0; i < rows->count; i++) {
        Finding *row = &rows->items[i];
        if (!finding_has_moved(row) || per_declaration(row) == 0)
            continue;
        has_moved = true;
        if (fabs(finding_increase(row, 0)) <= reach * per_declaration(row)) {
            row->verdict = ROW_INCONCLUSIVE;
            row->is_noisy = row->is_suspect = row->is_raced = true;
        }
    }
    return has_moved;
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
    double reach = 0;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        raced_for_cache |= shows_cache_race(row);
        if (string_is(row->measure->pass, TELLTALE)) {
            varies |= row->basis == BASIS_TEST;
            reach = fmax(reach, reach_of(row, design));
        }
    }
    bool may_race = varies || has_rival_indexers(&sides[OLD]) || has_rival_indexers(&sides[NEW]);
    bool has_moved = may_race && excuse_counters(&comparison->findings, reach);
    if (raced_for_cache)
        warn(comparison, "Swift's jobs raced to fill the module cache, which adds noise; use");
    if (varies || has_moved)
        warn(comparison, "Swift's counts depend on which jobs get to index system modules; use");
}
