#include "write/headline.h"

#include <math.h>

#include "write/coverage.h"
#include "write/human.h"

#define MEASURED_PART " in the measured part"

static const char *const verdict_words[VERDICT_COUNT] = {
    [VERDICT_NO_CHANGE] = "No change",
    [VERDICT_IMPROVEMENT] = "Improvement",
    [VERDICT_INCONCLUSIVE] = "Inconclusive",
    [VERDICT_REGRESSION] = "Regression",
};

void headline_measure(Page *page, const Measure *measure, bool in_words)
{
    const char *label = catalogue_metric_label(measure->metric);
    if (in_words && measure->traits.headline)
        buffer_add_string(&page->text, measure->traits.headline);
    else if (label)
        buffer_add_string(&page->text, in_words ? label : measure->metric);
    else
        page_add_name(page, measure->metric);
}

void headline_metric(Page *page, const Finding *finding)
{
    headline_measure(page, finding->measure, finding->is_whole);
    if (finding->has_namesake)
        buffer_add_string(&page->text, " by the compiler's count");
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
        buffer_add_string(&page->text, finding->change.is_known ? "0%" : "none");
    else if (finding_percent(finding, &percent))
        human_percent(&page->text, percent);
    else
        buffer_add_string(&page->text, "from 0");
}

/* Two digits are all that an uncertain figure deserves. */
static void add_rough(Buffer *out, double value, bool has_sign)
{
    double size = fabs(value);
    int decimals = size >= 9.95 ? 0 : size >= 0.095 ? 1 : 2;
    if (size < 0.005)
        buffer_add_string(out, has_sign ? "0" : "0.01");
    else
        buffer_format(out, has_sign ? "%+.*f" : "%.*f", decimals, value);
}

void headline_margin(Page *page, const Interval *interval)
{
    double below = interval->percent - interval->low;
    double above = interval->high - interval->percent;
    if (!interval->is_known)
        return;
    if (fabs(above - below) <= fmax(above, below) / 8) {
        buffer_add_string(&page->text, " ± ");
        add_rough(&page->text, fmax(above, below), false);
        return;
    }
    buffer_add_string(&page->text, " (");
    add_rough(&page->text, interval->low, true);
    buffer_add_string(&page->text, " to ");
    add_rough(&page->text, interval->high, true);
    buffer_add_char(&page->text, ')');
}

bool headline_is_relative(const Finding *row)
{
    bool is_plain = row->relative.percent > 0 ? row->change.low > 0 : row->change.high < 0;
    return row->relative.is_known && (row->drift > 0 || row->is_suspect) && !is_plain;
}

static void add_row(Page *page, const Comparison *comparison, const Finding *row)
{
    for (size_t i = 0; !row->is_whole && i < comparison->keys.count; i++) {
        const char *name = row->names[comparison->keys.items[i]];
        if (name) {
            page_add_name(page, name);
            buffer_add_char(&page->text, ' ');
        }
    }
    headline_metric(page, row);
    buffer_add_char(&page->text, ' ');
    if (headline_is_relative(row)) {
        human_percent(&page->text, row->relative.percent);
        buffer_add_string(&page->text, " against other passes");
    } else {
        headline_change(page, row);
    }
}

static bool is_finding(const Finding *row)
{
    return !row->repeats_whole && !row->is_echo && !row->follows_whole && !row->is_secondary;
}

/* Time leads; then, of rows of one kind, the first that is a finding in its own right. */
static const Finding *leading_row(const Findings *findings, RowVerdict verdict)
{
    const Finding *lead = NULL;
    int best = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *row = &findings->items[i];
        int rank = 2 * measure_importance(row->measure) + !is_finding(row);
        if (row->verdict == verdict && (!lead || rank < best)) {
            lead = row;
            best = rank;
        }
    }
    return lead;
}

static bool has_doubtful_warning(const Comparison *comparison)
{
    return comparison->warnings.count && !comparison->warnings.items->is_harmless;
}

static bool has_causes(const Comparison *comparison, const Finding *lead)
{
    return comparison->causes.count && !lead->names[KEY_PASS] &&
           comparison->causes.items->row.measure->unit == lead->measure->unit;
}

/* A pass, or else the one file or module that has most of the change. */
static void add_cause(Page *page, const Comparison *comparison, const Finding *lead)
{
    /* In per cent. */
    const double most = 50;
    const double leading = 20;
    const Cause *cause = comparison->causes.items;
    if (has_causes(comparison, lead) && cause->percent >= leading) {
        buffer_add_string(&page->text, round(cause->percent) >= most ? ", mostly " : ", led by ");
        page_add_name(page, cause->row.names[KEY_PASS]);
        return;
    }
    if (!lead->is_whole || !lead->blame || comparison->matched_units < 2)
        return;
    const Shares *files = &lead->blame->by[BLAME_FILES];
    const Shares *places = files->count ? files : &lead->blame->by[BLAME_MODULES];
    if (places->count && round(places->items->percent) > most) {
        buffer_add_string(&page->text, ", mostly in ");
        page_add_name(page, places->items->name);
    }
}

/* A regression elsewhere must not hide that the build as a whole got faster. */
static void add_consolation(Page *page, const Comparison *comparison)
{
    const Finding *gain = leading_row(&comparison->findings, ROW_IMPROVED);
    if (!gain || !gain->is_whole || gain->is_secondary || gain->measure->unit != UNIT_SECONDS ||
        comparison->overall.count || has_doubtful_warning(comparison))
        return;
    buffer_add_string(&page->text, "; but ");
    add_row(page, comparison, gain);
    buffer_add_string(&page->text, comparison->is_partial ? " in matched work" : "");
}

static void add_change(Page *page, const Comparison *comparison, RowVerdict verdict)
{
    const Finding *lead = leading_row(&comparison->findings, verdict);
    const Finding *overall = leading_row(&comparison->overall, verdict);
    bool is_overall = overall && (!lead || measure_importance(overall->measure) <
                                               measure_importance(lead->measure));
    if (!lead && !overall)
        return;
    add_row(page, comparison, is_overall ? overall : lead);
    buffer_add_string(&page->text, is_overall ? " " OVERALL_REMARK : "");

    bool is_explained = verdict == ROW_REGRESSED && !is_overall;
    if (is_explained)
        add_cause(page, comparison, lead);
    is_explained = is_explained && has_causes(comparison, lead);
    size_t others = 0;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        bool is_named =
            (row == lead && !is_overall) ||
            (is_explained && row->names[KEY_PASS] && row->measure->unit == lead->measure->unit &&
             (row->is_cause || row->measure->unit == UNIT_SECONDS));
        others += row->verdict == verdict && is_finding(row) && !is_named;
    }
    if (others)
        buffer_format(&page->text, ", and %zu more row%s", others, text_plural(others));
    if (verdict == ROW_REGRESSED)
        add_consolation(page, comparison);
}

/* The first of the whole build's rows that noise left open, or else of any; NULL if none. */
static const Finding *unsure_row(const Comparison *comparison)
{
    const Findings *lists[] = {&comparison->findings, &comparison->overall};
    const Finding *part = NULL;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            const Finding *row = &lists[list]->items[i];
            if (!row->is_noisy || !is_finding(row) || row->basis == BASIS_NONE ||
                row->measure->traits.direction == DIRECTION_NEUTRAL)
                continue;
            if (row->is_whole)
                return row;
            bool has_total = comparison->resolution.percent > 0;
            part = part || (has_total && !finding_is_unconfirmed(row)) ? part : row;
        }
    }
    return part;
}

static void add_unsure(Page *page, const Comparison *comparison, const Finding *row)
{
    add_row(page, comparison, row);
    headline_margin(page, headline_is_relative(row) ? &row->relative : &row->change);
    buffer_add_string(&page->text, row->basis == BASIS_TEST && !row->is_raced ? " may be noise"
                                                                              : " is unconfirmed");
}

/* Adds the whole build's first row between two strings, if it was tested and stood still. */
static bool add_steady(Page *page, const Comparison *comparison, const char *before,
                       const char *after)
{
    const Finding *first = comparison->findings.count ? comparison->findings.items : NULL;
    if (!first || !first->is_whole || !first->change.is_known || first->verdict != ROW_UNCHANGED)
        return false;
    buffer_add_string(&page->text, before);
    add_row(page, comparison, first);
    headline_margin(page, &first->change);
    buffer_add_string(&page->text, after);
    return true;
}

/* Work that only moved to a new file makes the matched work faster, and not the overall total.
 * A fall that was shown in that total is inconclusive, but not for noise. */
static bool holds_overall(const Comparison *comparison)
{
    const Finding *total = comparison->overall.items;
    return !comparison->overall.count || (total->verdict == ROW_INCONCLUSIVE && !total->is_noisy);
}

/* What the matched work did, which is all that is known where some was left out. */
static void add_matched(Page *page, const Comparison *comparison, const Finding *unsure)
{
    const Finding *gain = leading_row(&comparison->findings, ROW_IMPROVED);
    if (has_doubtful_warning(comparison)) {
        buffer_add_string(&page->text, "no regression shown, and");
    } else if (gain && holds_overall(comparison) &&
               (!unsure || (gain->is_whole && measure_order(gain->measure, unsure->measure) < 0))) {
        buffer_add_string(&page->text, "matched work improved (");
        add_row(page, comparison, gain);
        buffer_add_string(&page->text, "), but");
    } else if (unsure) {
        add_unsure(page, comparison, unsure);
        buffer_add_string(&page->text, ", and");
    } else if (!add_steady(page, comparison, "no change in matched work (", "), but")) {
        buffer_add_string(&page->text, "nothing compared got worse, but");
    }
    buffer_add_string(&page->text, " some work was left out");
}

static void add_doubt(Page *page, const Comparison *comparison)
{
    const Finding *row = unsure_row(comparison);
    if (comparison->is_partial)
        add_matched(page, comparison, row);
    else if (!row || has_doubtful_warning(comparison))
        buffer_add_string(&page->text, "the two sides were not measured alike");
    else
        add_unsure(page, comparison, row);
}

static void add_no_change(Page *page, const Comparison *comparison)
{
    if (!add_steady(page, comparison, ": ", ""))
        buffer_add_string(&page->text, " above the thresholds");
}

static void add_failure(Page *page, const Comparison *comparison)
{
    const Exclusion *first = NULL;
    const Exclusion *last = NULL;
    size_t others = 0;
    for (size_t i = 0; i < comparison->exclusions.count; i++) {
        const Exclusion *failure = &comparison->exclusions.items[i];
        if (!failure->failed_name)
            continue;
        others +=
            last && (last->module != failure->module || last->failed_name != failure->failed_name);
        first = first ? first : failure;
        last = failure;
    }
    if (!first) {
        buffer_add_string(&page->text, "the build fails");
        return;
    }
    page_add_name(page, first->failed_name);
    if (others)
        buffer_format(&page->text, " and %zu more", others);
    buffer_add_string(&page->text, others ? " fail to compile" : " fails to compile");
}

static const char *gate_remark(Verdict verdict, Verdict gated)
{
    return verdict == VERDICT_REGRESSION && gated != verdict ? " outside the gate" : "";
}

/* Unless the measured part's time rose by more. */
static bool is_led_by_unseen(const Comparison *comparison)
{
    const Account *accounts = comparison->unseen.accounts;
    const Finding *lead = leading_row(&comparison->findings, ROW_REGRESSED);
    return comparison->unseen.has_risen &&
           (!lead || lead->measure->unit != UNIT_SECONDS ||
            finding_delta(lead) < accounts[NEW].unseen - accounts[OLD].unseen);
}

void headline_of_comparison(Page *page, const Comparison *comparison)
{
    Verdict verdict = comparison->verdict;

    buffer_format(&page->text, "%s%s%s%s", verdict_words[verdict],
                  comparison->unseen.matters && verdict < VERDICT_INCONCLUSIVE ? MEASURED_PART : "",
                  gate_remark(verdict, comparison->gated_verdict),
                  verdict == VERDICT_NO_CHANGE ? "" : ": ");
    if (comparison->has_new_failure)
        add_failure(page, comparison);
    else if (is_led_by_unseen(comparison))
        coverage_add_rise(page, &comparison->unseen);
    else if (verdict == VERDICT_NO_CHANGE)
        add_no_change(page, comparison);
    else if (verdict == VERDICT_INCONCLUSIVE)
        add_doubt(page, comparison);
    else
        add_change(page, comparison, verdict == VERDICT_REGRESSION ? ROW_REGRESSED : ROW_IMPROVED);
}

void headline_of_report(Page *page, const Report *report)
{
    Verdict verdict = report_verdict(report);
    size_t count = 0;
    bool is_partial = false;
    for (size_t i = 0; i < report->count; i++) {
        count += report->comparisons[i].verdict == verdict;
        is_partial |= report->comparisons[i].unseen.matters && verdict < VERDICT_INCONCLUSIVE;
    }
    buffer_format(&page->text, "%s%s%s in %zu of %zu configurations", verdict_words[verdict],
                  is_partial ? MEASURED_PART : "",
                  gate_remark(verdict, report_gated_verdict(report)), count, report->count);
}

static void add_compilers(Page *page, const char *const compilers[SIDE_COUNT])
{
    if (!compilers[OLD] && !compilers[NEW])
        return;
    page_add_name(page, compilers[compilers[OLD] ? OLD : NEW]);
    if (compilers[OLD] && compilers[NEW] && !string_is(compilers[OLD], compilers[NEW])) {
        buffer_add_string(&page->text, " → ");
        page_add_name(page, compilers[NEW]);
    }
    buffer_add_string(&page->text, " · ");
}

static void add_runs(Buffer *text, const Comparison *comparison)
{
    if (comparison->method == METHOD_PAIRED) {
        size_t rounds = comparison->repetitions[OLD];
        buffer_format(text, "%zu paired round%s", rounds, text_plural(rounds));
        return;
    }
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        size_t runs = comparison->repetitions[side];
        buffer_add_string(text, side == NEW ? " against " : "");
        if (comparison->is_summary[side])
            buffer_add_string(text, "a summary");
        else
            buffer_format(text, "%zu run%s", runs, text_plural(runs));
    }
}

static void add_thresholds(Buffer *text, const Thresholds *thresholds)
{
    buffer_format(text, " · thresholds only (over %s%%", amount_format(thresholds->percent).text);
    if (thresholds_min_time(thresholds)) {
        buffer_add_string(text, ", and ");
        human_amount(text, thresholds_min_time(thresholds), UNIT_SECONDS);
        buffer_add_string(text, " for a time");
    }
    buffer_add_string(text, "), so noise can pass for a change");
}

static void add_control(Page *page, const Interval *control)
{
    buffer_add_string(&page->text, " · control, old against itself: ");
    if (control->percent == 0)
        buffer_add_string(&page->text, "0%");
    else
        human_percent(&page->text, control->percent);
    if (control->high > control->low)
        headline_margin(page, control);
}

void headline_method(Page *page, const Comparison *comparison, const Thresholds *thresholds)
{
    Buffer *text = &page->text;
    add_compilers(page, comparison->compilers);
    if (comparison->unit_noun)
        buffer_format(text, "%zu of %zu %s%s matched · ", comparison->matched_units,
                      comparison->units, comparison->unit_noun, text_plural(comparison->units));
    add_runs(text, comparison);
    if (comparison->method == METHOD_THRESHOLDS) {
        add_thresholds(text, thresholds);
    } else if (comparison->resolution.percent > 0) {
        buffer_add_string(text, " · resolves changes above ");
        add_rough(text, comparison->resolution.percent, false);
        buffer_add_char(text, '%');
    } else if (comparison->sample_counts[OLD] == 1 && comparison->sample_counts[NEW] == 1) {
        buffer_add_string(text, " · noise is unknown, so a time counts only past 50%");
    }
    if (comparison->control.is_known)
        add_control(page, &comparison->control);
}

bool headline_advice(Page *page, const Comparison *comparison)
{
    Buffer *text = &page->text;
    const Resolution *resolution = &comparison->resolution;
    const Finding *row =
        comparison->verdict == VERDICT_INCONCLUSIVE ? unsure_row(comparison) : NULL;
    bool is_paired = comparison->method == METHOD_PAIRED;
    if (!row)
        return false;
    buffer_add_string(text, "To settle it, ");
    if (resolution->runs_needed && row->measure->unit == UNIT_SECONDS) {
        buffer_format(text, "about %u %s would show a change of ", resolution->runs_needed,
                      is_paired ? "rounds" : "runs a side");
        add_rough(text, resolution->target, false);
        buffer_add_char(text, '%');
    } else if (row->is_raced) {
        buffer_add_string(text, "collect with ");
        page_add_name(page, "--steady");
        buffer_add_string(text, ", or replay the builds.");
        return true;
    } else if (row->basis == BASIS_SINGLE_RUN) {
        buffer_add_string(text,
                          is_paired ? "replay five rounds" : "build each side three times or more");
    } else {
        buffer_add_string(text, "repeat the builds many more times, or on a quieter machine");
    }
    if (!is_paired) {
        buffer_add_string(text, "; ");
        page_add_name(page, "stats-replay");
        buffer_add_string(text, " needs far fewer");
    }
    buffer_add_char(text, '.');
    return true;
}
