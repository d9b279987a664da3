#include "judge/comparison.h"

#include <stdlib.h>

const char *const side_names[SIDE_COUNT] = {[OLD] = "old", [NEW] = "new"};

const char *const row_verdict_names[ROW_VERDICT_COUNT] = {
    [ROW_REGRESSED] = "regressed", [ROW_IMPROVED] = "improved", [ROW_INCONCLUSIVE] = "inconclusive",
    [ROW_CHANGED] = "changed",     [ROW_ADDED] = "added",       [ROW_REMOVED] = "removed",
    [ROW_UNCHANGED] = "unchanged",
};

const char *const verdict_names[VERDICT_COUNT] = {
    [VERDICT_NO_CHANGE] = "no-change",
    [VERDICT_IMPROVEMENT] = "improvement",
    [VERDICT_INCONCLUSIVE] = "inconclusive",
    [VERDICT_REGRESSION] = "regression",
};

Amount finding_delta(const Finding *finding)
{
    const Amount *values = finding->values;
    return (values[NEW] == AMOUNT_ABSENT ? 0 : values[NEW]) -
           (values[OLD] == AMOUNT_ABSENT ? 0 : values[OLD]);
}

bool finding_percent(const Finding *finding, long double *percent)
{
    Amount old = finding->values[OLD];
    Amount new = finding->values[NEW];
    if (old == AMOUNT_ABSENT || new == AMOUNT_ABSENT || (!old && new))
        return false;
    *percent = old == new ? 0 : 100 * (long double)(new - old) / (long double)amount_magnitude(old);
    return true;
}

static Verdict gravest(const Report *report, bool is_gated)
{
    Verdict verdict = VERDICT_NO_CHANGE;
    for (size_t i = 0; i < report->count; i++) {
        Verdict own =
            is_gated ? report->comparisons[i].gated_verdict : report->comparisons[i].verdict;
        verdict = own > verdict ? own : verdict;
    }
    return verdict;
}

Verdict report_verdict(const Report *report)
{
    return gravest(report, false);
}

Verdict report_gated_verdict(const Report *report)
{
    return gravest(report, true);
}

void comparison_release(Comparison *comparison)
{
    free(comparison->findings.items);
    free(comparison->exclusions.items);
    free(comparison->warnings.items);
    arena_release(&comparison->arena);
}
