#include "judge/finding.h"

#include <math.h>

const char *const side_names[SIDE_COUNT] = {[OLD] = "old", [NEW] = "new"};

const char *const basis_names[BASIS_COUNT] = {
    [BASIS_THRESHOLDS] = "thresholds",
    [BASIS_EXACT] = "exact",
    [BASIS_SINGLE_RUN] = "single-run",
    [BASIS_TEST] = "test",
    [BASIS_NONE] = "none",
};

const char *const row_verdict_names[ROW_VERDICT_COUNT] = {
    [ROW_REGRESSED] = "regressed",
    [ROW_IMPROVED] = "improved",
    [ROW_SUSPECT] = "suspect",
    [ROW_GROWTH] = "growth",
    [ROW_INCONCLUSIVE] = "inconclusive",
    [ROW_CHANGED] = "changed",
    [ROW_ADDED] = "added",
    [ROW_REMOVED] = "removed",
    [ROW_UNCHANGED] = "unchanged",
};

const char *const reason_names[REASON_COUNT] = {
    [REASON_NOISE] = "noise",
    [REASON_UNCONFIRMED] = "unconfirmed",
    [REASON_MISSING_WORK] = "missing-work",
    [REASON_UNKNOWN_WORK] = "unknown-work",
    [REASON_RACE] = "race",
    [REASON_SCALED] = "scaled",
    [REASON_WALL_CLOCK] = "wall-clock",
    [REASON_GRANULARITY] = "granularity",
    [REASON_RELATIVE] = "relative",
    [REASON_MOVED] = "moved",
    [REASON_PRICE] = "price",
    [REASON_PATHS] = "paths",
    [REASON_NEW_CODE] = "new-code",
    [REASON_OVER_ALLOWANCE] = "over-allowance",
};

FindingKey finding_key(const Finding *finding, const char *metric)
{
    FindingKey key = {{(uintptr_t)metric, finding->measure->unit, finding->scope}};
    for (Key name = 0; name < KEY_COUNT; name++)
        key.parts[3 + name] = (uintptr_t)finding->names[name];
    return key;
}

RowVerdict finding_trend(const Finding *finding)
{
    if (finding->verdict == ROW_SUSPECT || finding->verdict == ROW_GROWTH ||
        finding->reason == REASON_PRICE)
        return ROW_REGRESSED;
    if (finding->reason == REASON_MOVED)
        return finding->evidence.is_rise ? ROW_REGRESSED : ROW_IMPROVED;
    return finding->verdict;
}

const Finding *findings_lead(const Findings *findings)
{
    const Finding *lead = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *row = &findings->items[i];
        if ((row->scope == SCOPE_WHOLE || row->scope == SCOPE_ROOT) &&
            row->measure->unit == UNIT_SECONDS && row->evidence.basis != BASIS_NONE &&
            finding_value(row, OLD) > 0 && finding_value(row, NEW) > 0 &&
            (!lead || measure_order(row->measure, lead->measure) < 0))
            lead = row;
    }
    return lead;
}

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
    return measure->traits.kind == KIND_INSTRUCTIONS ? 1 : measure->unit == UNIT_BYTES ? 2 : 3;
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

bool finding_is_total(const Finding *finding)
{
    const Measure *measure = finding->measure;
    return finding->scope != SCOPE_PART && !finding->is_secondary &&
           (measure->unit == UNIT_SECONDS ||
            (measure->unit != UNIT_COUNT && string_is(measure->pass, JOB_PASS)));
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
