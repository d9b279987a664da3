#include "judge/verdict.h"

#include <math.h>

/* What some rows say between them. */
typedef struct {
    bool has[ROW_VERDICT_COUNT];
    /* Of the rows that noise left inconclusive. */
    bool whole_is_unsure, has_unconfirmed;
    double largest_unsure_time;
    double largest_time;
    bool has_leading_time, has_total_time, has_added_time;
} Tally;

static void count_noisy(Tally *tally, const Finding *finding)
{
    if (finding->is_secondary || finding->repeats_whole)
        return;
    tally->whole_is_unsure |= finding->is_whole;
    tally->has_unconfirmed |= finding_is_unconfirmed(finding);
    if (finding->measure->unit == UNIT_SECONDS && !string_is(finding->measure->metric, "sys"))
        tally->largest_unsure_time = fmax(tally->largest_unsure_time, finding_size(finding));
    else
        tally->whole_is_unsure |= finding->is_suspect && !tally->has_leading_time;
}

/* The whole build's rows come first. */
static Tally tally_of(const Findings *findings, bool only_gated)
{
    Tally tally = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        const Measure *measure = finding->measure;
        bool is_time = measure->unit == UNIT_SECONDS;
        tally.has_total_time |=
            is_time && measure->traits.root_rank && finding->verdict != ROW_ADDED;
        if (measure->traits.direction == DIRECTION_NEUTRAL || (only_gated && !measure->gates) ||
            finding->basis == BASIS_NONE)
            continue;
        tally.has_added_time |= is_time && finding->verdict == ROW_ADDED;
        tally.has_leading_time |= is_time && finding->is_whole && !finding->is_secondary;
        tally.largest_time = fmax(tally.largest_time, is_time ? finding_size(finding) : 0);
        if (finding->is_noisy)
            count_noisy(&tally, finding);
        else
            tally.has[finding->verdict] = true;
    }
    return tally;
}

static bool is_unsure(const Tally *tally)
{
    /* Some of hundreds of passes are always too noisy to call, so they matter only where no time
     * speaks for the whole build. Likewise, only a total can tell a new pass from a renamed one. */
    return tally->has[ROW_INCONCLUSIVE] || tally->whole_is_unsure || tally->has_unconfirmed ||
           (!tally->has_leading_time && tally->largest_unsure_time > tally->largest_time / 100) ||
           (tally->has_added_time && !tally->has_total_time);
}

Verdict verdict_of(const Comparison *comparison, bool only_gated)
{
    Tally matched = tally_of(&comparison->findings, only_gated);
    Tally overall = tally_of(&comparison->overall, only_gated);
    bool hides_rise = comparison->unseen.has_risen && (!only_gated || comparison->unseen.gates);
    if (comparison->has_new_failure || hides_rise || matched.has[ROW_REGRESSED] ||
        overall.has[ROW_REGRESSED])
        return VERDICT_REGRESSION;
    bool is_in_doubt = comparison->is_partial || is_unsure(&matched) || is_unsure(&overall);
    for (size_t i = 0; i < comparison->warnings.count; i++)
        is_in_doubt |= !comparison->warnings.items[i].is_harmless;
    if (is_in_doubt)
        return VERDICT_INCONCLUSIVE;
    return matched.has[ROW_IMPROVED] && (!comparison->overall.count || overall.has[ROW_IMPROVED])
               ? VERDICT_IMPROVEMENT
               : VERDICT_NO_CHANGE;
}
