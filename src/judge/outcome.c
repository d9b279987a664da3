#include "judge/outcome.h"

#include <math.h>

/* Without a time for the whole build, a pass that is this part of the largest stands in. */
#define TELLING_SIZE 0.01

static bool may_decide(const Finding *row, bool only_gated)
{
    return row->measure->traits.direction != DIRECTION_NEUTRAL &&
           (!only_gated || row->measure->gates);
}

/* Where the build may grow, its time, size and memory decide, unless the user chose none of them.
 */
static bool only_totals_decide(const Comparison *comparison, bool only_gated)
{
    const Findings *rows = &comparison->findings;
    for (size_t i = 0; comparison->allows_growth && i < rows->count; i++) {
        if (!finding_is_whole(&rows->items[i]))
            break;
        if (finding_is_total(&rows->items[i]) && may_decide(&rows->items[i], only_gated))
            return true;
    }
    return false;
}

bool outcome_heeds(const Comparison *comparison, const Finding *row, bool only_gated)
{
    return may_decide(row, only_gated) &&
           (finding_is_total(row) || !only_totals_decide(comparison, only_gated));
}

/* The findings, and then the unedited files. NULL after the last. */
static const Finding *row_at(const Comparison *comparison, size_t index)
{
    if (index < comparison->findings.count)
        return &comparison->findings.items[index];
    return index == comparison->findings.count && comparison->unedited.measure
               ? &comparison->unedited
               : NULL;
}

/* What speaks for the whole build, among the rows that decide. */
typedef struct {
    const Finding *lead;
    double largest_time;
    bool has_total_time;
} Overview;

static Overview overview_of(const Comparison *comparison, bool only_gated)
{
    Overview overview = {0};
    const Finding *row;
    for (size_t i = 0; (row = row_at(comparison, i)); i++) {
        if (row->measure->unit != UNIT_SECONDS || row->evidence.basis == BASIS_NONE)
            continue;
        overview.has_total_time |= row->measure->traits.root_rank && row->verdict != ROW_ADDED;
        if (!outcome_heeds(comparison, row, only_gated))
            continue;
        overview.largest_time = fmax(overview.largest_time, finding_size(row));
        if (!overview.lead && row->scope != SCOPE_PART && !row->is_secondary)
            overview.lead = row;
    }
    return overview;
}

static bool leaves_open(const Overview *overview, const Finding *row)
{
    const Finding *lead = overview->lead;
    bool is_time = row->measure->unit == UNIT_SECONDS;
    /* Only a total can tell a new pass from a renamed one. */
    if (row->verdict == ROW_SUSPECT || (row->verdict == ROW_ADDED && is_time))
        return row->verdict == ROW_SUSPECT || !overview->has_total_time;
    if (row->verdict != ROW_INCONCLUSIVE || row->reason == REASON_GRANULARITY ||
        row->reason == REASON_WALL_CLOCK)
        return false;
    if (row->reason != REASON_NOISE && row->reason != REASON_UNCONFIRMED)
        return true;
    if (lead && (lead->verdict == ROW_IMPROVED || row->is_secondary))
        return false;
    if (row->scope != SCOPE_PART)
        return true;
    /* Some of hundreds of passes are always too noisy to call, so they matter only where no tested
     * time speaks for the whole build. */
    if (lead)
        return lead->evidence.basis != BASIS_TEST && row->evidence.basis != BASIS_TEST;
    return is_time ? finding_size(row) > TELLING_SIZE * overview->largest_time &&
                         row->measure->traits.kind != KIND_SYS
                   : row->reason == REASON_UNCONFIRMED;
}

const Finding *outcome_open_row(const Comparison *comparison, bool only_gated)
{
    Overview overview = overview_of(comparison, only_gated);
    const Finding *row;
    for (size_t i = 0; (row = row_at(comparison, i)); i++)
        if (outcome_heeds(comparison, row, only_gated) && leaves_open(&overview, row))
            return row;
    return NULL;
}

Verdict outcome_of(const Comparison *comparison, bool only_gated)
{
    bool has[ROW_VERDICT_COUNT] = {0};
    bool is_faster = false;
    const Finding *row;
    for (size_t i = 0; (row = row_at(comparison, i)); i++) {
        bool is_whole = row->scope != SCOPE_PART && row->scope != SCOPE_UNEDITED;
        /* A part may be better only because its work went to a file that one side lacks. */
        bool is_covered =
            row->scope == SCOPE_UNEDITED
                ? row->verdict != ROW_REGRESSED
                : !is_whole && row->verdict == ROW_IMPROVED && comparison->overall.count;
        if (!outcome_heeds(comparison, row, only_gated) || is_covered)
            continue;
        has[row->verdict] = true;
        is_faster |= is_whole && row->verdict == ROW_IMPROVED && row->measure->unit == UNIT_SECONDS;
    }
    const Unseen *unseen = &comparison->unseen;
    if (comparison->has_new_failure || has[ROW_REGRESSED] ||
        (unseen->has_risen && (!only_gated || unseen->gates)))
        return VERDICT_REGRESSION;
    bool is_in_doubt = comparison->is_partial || outcome_open_row(comparison, only_gated);
    for (size_t i = 0; i < comparison->warnings.count; i++)
        is_in_doubt |= !comparison->warnings.items[i].is_harmless;
    if (is_in_doubt)
        return VERDICT_INCONCLUSIVE;
    if (has[ROW_GROWTH] && !is_faster)
        return VERDICT_GROWTH;
    return has[ROW_IMPROVED] ? VERDICT_IMPROVEMENT : VERDICT_NO_CHANGE;
}
