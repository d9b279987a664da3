#include "judge/comparison.h"

#include <stdlib.h>

#include "judge/method.h"

const char *const verdict_names[VERDICT_COUNT] = {
    [VERDICT_NO_CHANGE] = "no-change",   [VERDICT_IMPROVEMENT] = "improvement",
    [VERDICT_GROWTH] = "growth",         [VERDICT_INCONCLUSIVE] = "inconclusive",
    [VERDICT_REGRESSION] = "regression",
};

bool comparison_is_of_same_work(const Comparison *comparison)
{
    const Finding *time = findings_lead(&comparison->findings);
    return comparison->difference.compiles && !comparison->difference.differing &&
           (time ? !finding_delta(time) : !comparison->findings.count);
}

bool comparison_lacks_passes(const Comparison *comparison)
{
    return comparison->method->is_paired &&
           comparison->difference.differing < comparison->difference.compiles;
}

static int exclusion_order(const void *left, const void *right)
{
    const Exclusion *a = left;
    const Exclusion *b = right;
    int order = ORDER(b->is_new_failure, a->is_new_failure);
    order = order ? order : ORDER(!a->failed_name, !b->failed_name);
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
    free(comparison->source_causes.items);
    free(comparison->exclusions.items);
    free(comparison->warnings.items);
    arena_release(&comparison->arena);
    *comparison = (Comparison){0};
}
