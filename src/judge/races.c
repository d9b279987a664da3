#include "judge/races.h"

#include <math.h>

#include "base/words.h"
#include "judge/luck.h"

/* A job that indexes a system module loads all of its declarations. */
#define TELLTALE "Sema.NumDeclsDeserialized"

/* What else that moves, and how far for each declaration: somewhat more than the most that was seen
 * in builds of four of Apple's packages. None of them was seen to more than double. */
static const struct {
    const char *counters;
    double per_declaration;
} indexing[] = {
    {"AST.NumASTBytesAllocated", 1024},
    {"Sema.NamedLazyMemberLoadSuccessCount", 16},
    {TELLTALE " Sema.NumTypesDeserialized Sema.NumRequirementMachine[CU]* "
              "Sema.Num*LazyIterableDeclContexts AST.NumModuleLookupValue",
     1},
    {"Sema.NumConformancesDeserialized AST.NumTotalClangImportedEntities AST.ImportSetCacheHit "
     "AST.ModuleShadowCacheHit",
     0.4},
    {"Sema.NumRequirementMachines Sema.NumConstraintScopes Sema.NumLeafScopes "
     "Sema.NumConformancePathsRecorded AST.ModuleVisibilityCacheHit",
     0.05},
    {"Sema.NumLazyRequirementSignatures* AST.ImportSet*Miss AST.Module*CacheMiss", 0.01},
};

/* Indexing also spends time in these, by up to so many times the telltale's percentage. */
#define INDEXING_TIMERS "swift.build-rewrite-system swift.import-clang-decl"
#define TIMER_GAIN 2
/* A job that indexes has the peak of memory, which was seen to vary by 50 MiB with its share. */
#define PEAK_REACH (64.0 * 1024 * 1024)

/* Rows may be by module or file, and each then has its own telltale. */
static const Finding **telltale_at(Map *telltales, const Finding *row)
{
    const char *place[] = {row->names[KEY_MODULE], row->names[KEY_FILE]};
    return map_get(telltales, MAP_KEY(place), sizeof(const Finding *));
}

static bool shows_cache_race(const Finding *row)
{
    return string_is(row->measure->pass, "swift.Import resolution") && row->luck &&
           row->luck->passed_size > row->luck->weights[BY_SIZE].total / 2;
}

/* What the wrapper noted of one side's Swift jobs. */
typedef struct {
    size_t jobs, indexers, steady;
} Marks;

static Marks marks_of(const Repetitions *side)
{
    const Jobs *jobs = &side->build->jobs;
    Marks marks = {0};
    for (size_t i = 0; i < jobs->count; i++) {
        const Job *job = &jobs->items[i];
        if (!job->is_counted || !string_is(job->producer, PRODUCER_SWIFT))
            continue;
        marks.jobs++;
        marks.indexers += string_order(job->settings[SETTING_RACE], RACE_INDEX) == 0;
        marks.steady += string_order(job->settings[SETTING_RACE], RACE_AVOIDED) == 0;
    }
    return marks;
}

/* The largest change in a row that the race could explain; NAN for one that it leaves alone. */
static double reach_in(const Finding *row, const Finding *telltale)
{
    const Measure *measure = row->measure;
    if (string_is(measure->pass, JOB_PASS) && string_is(measure->metric, "rss"))
        return telltale || row->is_whole ? PEAK_REACH : (double)NAN;
    double declarations = telltale ? finding_increase(telltale, 0) : 0;
    double old = finding_value(row, OLD);
    for (size_t i = 0; i < COUNT_OF(indexing); i++)
        if (word_matches(measure->pass, indexing[i].counters))
            return fmin(fabs(declarations) * indexing[i].per_declaration,
                        fmin(old, finding_value(row, NEW)));
    bool follows = word_matches(measure->pass, INDEXING_TIMERS) && !row->follows_whole &&
                   declarations * finding_increase(row, row->drift) > 0;
    return follows ? TIMER_GAIN * fmin(1, fabs(declarations) / finding_value(telltale, OLD)) * old
                   : (double)NAN;
}

/* Leaves unconfirmed each change that the race could explain. False if it touches none. */
static bool excuse_changes(Findings *rows, Map *telltales)
{
    bool is_touched = false;
    for (size_t i = 0; i < rows->count; i++) {
        Finding *row = &rows->items[i];
        double reach =
            finding_has_moved(row) ? reach_in(row, *telltale_at(telltales, row)) : (double)NAN;
        is_touched |= !isnan(reach);
        if (fabs(finding_increase(row, row->drift)) <= reach) {
            row->verdict = ROW_INCONCLUSIVE;
            row->drift = 0;
            row->is_noisy = row->is_suspect = row->is_raced = true;
        }
    }
    return is_touched;
}

static void warn(Comparison *comparison, const char *reason, bool is_harmless)
{
    VECTOR_PUSH(comparison->warnings, ((Exclusion){.reason = reason,
                                                   .detail = "stats-collect --steady",
                                                   .is_harmless = is_harmless}));
}

static void look_for_races(Comparison *comparison, bool has_rivals)
{
    bool raced_for_cache = false;
    bool varies = false;
    Map telltales = {0};
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        raced_for_cache |= shows_cache_race(row);
        if (string_is(row->measure->pass, TELLTALE)) {
            *telltale_at(&telltales, row) = row;
            varies |= row->basis == BASIS_TEST;
        }
    }
    bool is_touched = (varies || has_rivals) && excuse_changes(&comparison->findings, &telltales);
    map_release(&telltales);
    if (raced_for_cache)
        warn(comparison, "Swift's jobs raced to fill the module cache, which adds noise; use",
             true);
    if (varies || is_touched)
        warn(comparison, "Swift's counts depend on which jobs get to index system modules; use",
             true);
}

void allow_for_races(const Repetitions sides[SIDE_COUNT], Comparison *comparison)
{
    if (comparison->is_summary[OLD] || comparison->is_summary[NEW])
        return;
    const Marks old = marks_of(&sides[OLD]);
    const Marks new = marks_of(&sides[NEW]);
    if (old.jobs && new.jobs && !old.steady != !new.steady)
        warn(comparison, "one side has less of Swift's work, since only it was collected with",
             false);
    bool is_tested =
        comparison->method == METHOD_REPETITIONS || comparison->method == METHOD_SINGLE_RUN;
    /* A lone job has no rival. */
    bool has_rivals = old.indexers > sides[OLD].runs.count || new.indexers > sides[NEW].runs.count;
    if (is_tested && !old.steady && !new.steady)
        look_for_races(comparison, has_rivals);
}
