#include "judge/comparison.h"

#include <math.h>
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

const char *const method_names[METHOD_COUNT] = {
    [METHOD_THRESHOLDS] = "thresholds",
    [METHOD_SINGLE_RUN] = "single-run",
    [METHOD_REPETITIONS] = "repetitions",
    [METHOD_PAIRED] = "paired",
};

const char *const basis_names[BASIS_COUNT] = {
    [BASIS_THRESHOLDS] = "thresholds",
    [BASIS_EXACT] = "exact",
    [BASIS_SINGLE_RUN] = "single-run",
    [BASIS_TEST] = "test",
    [BASIS_NONE] = "none",
};

double finding_value(const Finding *finding, Side side)
{
    Amount value = finding->values[side];
    return value == AMOUNT_ABSENT ? 0 : (double)amount_to_real(value);
}

double finding_size(const Finding *finding)
{
    return fmax(fabs(finding_value(finding, OLD)), fabs(finding_value(finding, NEW)));
}

double finding_increase(const Finding *finding, double drift)
{
    return drift > 0 ? finding_value(finding, NEW) - drift * finding_value(finding, OLD)
                     : (double)amount_to_real(finding_delta(finding));
}

int measure_importance(const Measure *measure)
{
    if (measure->unit == UNIT_SECONDS)
        return 0;
    return string_is(measure->metric, "instructions") ? 1 : measure->unit == UNIT_BYTES ? 2 : 3;
}

int measure_order(const Measure *a, const Measure *b)
{
    int order = ORDER(measure_importance(a), measure_importance(b));
    order = order ? order : catalogue_metric_order(a->metric, b->metric);
    return order ? order : ORDER(a->unit, b->unit);
}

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

static int exclusion_order(const void *left, const void *right)
{
    const Exclusion *a = left;
    const Exclusion *b = right;
    int order = ORDER(b->is_new_failure, a->is_new_failure);
    order = order ? order : ORDER(a->is_harmless, b->is_harmless);
    order = order ? order : ORDER(a->is_one_sided, b->is_one_sided);
    order = order ? order : ORDER(b->cost, a->cost);
    order = order ? order : string_order(a->module, b->module);
    order = order ? order : string_order(a->file, b->file);
    order = order ? order : string_order(a->reason, b->reason);
    return order ? order : string_order(a->detail, b->detail);
}

void comparison_sort_caveats(Comparison *comparison)
{
    VECTOR_SORT(comparison->exclusions, exclusion_order);
    VECTOR_SORT(comparison->warnings, exclusion_order);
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
    free(comparison->overall.items);
    free(comparison->causes.items);
    free(comparison->exclusions.items);
    free(comparison->warnings.items);
    arena_release(&comparison->arena);
    *comparison = (Comparison){0};
}
