#include "write/headline.h"

#include "write/human.h"

static const char *const verdict_words[VERDICT_COUNT] = {
    [VERDICT_NO_CHANGE] = "No change",
    [VERDICT_IMPROVEMENT] = "Improvement",
    [VERDICT_INCONCLUSIVE] = "Inconclusive",
    [VERDICT_REGRESSION] = "Regression",
};

void headline_metric(Page *page, const Finding *finding)
{
    const Measure *measure = finding->measure;
    const char *label = catalogue_metric_label(measure->metric);
    if (finding->is_whole && measure->traits.headline)
        buffer_add_string(&page->text, measure->traits.headline);
    else if (label)
        buffer_add_string(&page->text, finding->is_whole ? label : measure->metric);
    else
        page_add_name(page, measure->metric);
    if (finding->omits_doubtful)
        buffer_add_string(&page->text, " (" PARTIAL_ROW_REMARK ")");
}

void headline_change(Page *page, const Finding *finding)
{
    long double percent;
    if (finding->values[OLD] == AMOUNT_ABSENT || finding->values[NEW] == AMOUNT_ABSENT)
        buffer_add_string(&page->text,
                          finding->values[OLD] == AMOUNT_ABSENT ? "only in new" : "only in old");
    else if (!finding_delta(finding))
        buffer_add_string(&page->text, "none");
    else if (finding_percent(finding, &percent))
        human_percent(&page->text, percent);
    else
        buffer_add_string(&page->text, "from 0");
}

static void add_leading_row(Page *page, const Comparison *comparison, RowVerdict verdict)
{
    const Finding *first = NULL;
    size_t others = 0;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *finding = &comparison->findings.items[i];
        if (finding->verdict != verdict)
            continue;
        others += first && !finding->repeats_whole;
        first = first ? first : finding;
    }
    if (!first)
        return;
    for (size_t i = 0; !first->is_whole && i < comparison->keys.count; i++) {
        const char *name = first->names[comparison->keys.items[i]];
        if (name) {
            page_add_name(page, name);
            buffer_add_char(&page->text, ' ');
        }
    }
    headline_metric(page, first);
    buffer_add_char(&page->text, ' ');
    headline_change(page, first);
    if (others)
        buffer_format(&page->text, ", and %zu more row%s", others, text_plural(others));
}

static void add_failure(Page *page, const Comparison *comparison)
{
    const Exclusion *failure = NULL;
    size_t others = 0;
    for (size_t i = 0; i < comparison->exclusions.count; i++) {
        const Exclusion *exclusion = &comparison->exclusions.items[i];
        if (!exclusion->is_new_failure || !exclusion->module)
            continue;
        others += failure && exclusion[-1].module != exclusion->module;
        failure = failure ? failure : exclusion;
    }
    if (!failure) {
        buffer_add_string(&page->text, "the build fails");
        return;
    }
    page_add_name(page, failure->module);
    if (others)
        buffer_format(&page->text, " and %zu more module%s", others, text_plural(others));
    buffer_add_string(&page->text, others ? " fail to compile" : " fails to compile");
}

static const char *gate_remark(Verdict verdict, Verdict gated)
{
    return verdict == VERDICT_REGRESSION && gated != verdict ? " outside the gate" : "";
}

void headline_of_comparison(Page *page, const Comparison *comparison)
{
    Verdict verdict = comparison->verdict;

    buffer_format(&page->text, "%s%s%s", verdict_words[verdict],
                  gate_remark(verdict, comparison->gated_verdict),
                  verdict == VERDICT_NO_CHANGE ? " above the thresholds" : ": ");
    if (comparison->has_new_failure)
        add_failure(page, comparison);
    else if (verdict == VERDICT_INCONCLUSIVE)
        buffer_add_string(&page->text,
                          comparison->is_partial
                              ? "nothing compared got worse, but some work was left out"
                              : "the two sides did not measure the same work");
    else if (verdict != VERDICT_NO_CHANGE)
        add_leading_row(page, comparison,
                        verdict == VERDICT_REGRESSION ? ROW_REGRESSED : ROW_IMPROVED);
}

void headline_of_report(Page *page, const Report *report)
{
    Verdict verdict = report_verdict(report);
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++)
        count += report->comparisons[i].verdict == verdict;
    buffer_format(&page->text, "%s%s in %zu of %zu configurations", verdict_words[verdict],
                  gate_remark(verdict, report_gated_verdict(report)), count, report->count);
}

void headline_method(Page *page, const Comparison *comparison, const Thresholds *thresholds)
{
    Buffer *text = &page->text;
    if (comparison->unit_noun)
        buffer_format(text, "%zu of %zu %s%s matched · ", comparison->matched_units,
                      comparison->units, comparison->unit_noun, text_plural(comparison->units));
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        size_t runs = comparison->repetitions[side];
        buffer_add_string(text, side == NEW ? " against " : "");
        if (comparison->is_summary[side])
            buffer_add_string(text, "a summary");
        else
            buffer_format(text, "%zu run%s", runs, text_plural(runs));
    }
    buffer_format(text, " · thresholds only (over %s%%", amount_format(thresholds->percent).text);
    if (thresholds->min_time) {
        buffer_add_string(text, ", and ");
        human_amount(text, thresholds->min_time, UNIT_SECONDS);
        buffer_add_string(text, " for a time");
    }
    buffer_add_string(text, "), so noise can pass for a change");
}
