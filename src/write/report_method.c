#include "write/report_method.h"

#include "judge/method.h"
#include "judge/outcome.h"
#include "model/human.h"
#include "write/headline.h"
#include "write/report_sources.h"
#include "write/row_words.h"

enum { MOST_FLAGS = 6 };

static void add_work(Page *page, const Comparison *comparison)
{
    const Difference *difference = &comparison->difference;
    const char *const *compilers = comparison->compilers;
    if (compilers[OLD] || compilers[NEW]) {
        buffer_add_string(&page->text, "Built with ");
        page_add_name(page, compilers[compilers[OLD] ? OLD : NEW]);
        if (compilers[OLD] && compilers[NEW] && !string_is(compilers[OLD], compilers[NEW])) {
            buffer_add_string(&page->text, ", and then with ");
            page_add_name(page, compilers[NEW]);
        }
        buffer_add_string(&page->text, ". ");
    }
    size_t matched = comparison->matched_units;
    if (difference->is_of_sources)
        buffer_format(&page->text, "%zu of %zu compile%s differ%s. ", difference->differing,
                      difference->compiles, text_plural(difference->compiles),
                      difference->differing == 1 ? "s" : "");
    else if (comparison->unit_noun && matched && matched < comparison->units)
        buffer_format(&page->text, "Of %zu %s, %zu could be compared. ", comparison->units,
                      comparison->unit_noun, matched);
    else if (comparison->unit_noun && matched > 1)
        buffer_format(&page->text, "%zu %s were compared. ", matched, comparison->unit_noun);
    if (comparison_names_flags(comparison)) {
        buffer_add_string(&page->text, "The new side is built ");
        words_for_flags(page, comparison->own_flags, MOST_FLAGS);
        buffer_add_string(&page->text, ". ");
    } else if (difference->has_new_flags) {
        buffer_add_string(&page->text, "The flags are not the same. ");
    }
}

static void add_runs(Buffer *text, const Comparison *comparison)
{
    if (comparison->method->is_paired) {
        size_t rounds = comparison->repetitions[OLD];
        buffer_format(text, "Old and new ran side by side, in %zu paired round%s.", rounds,
                      text_plural(rounds));
        return;
    }
    const size_t *runs = comparison->repetitions;
    const bool *is_summary = comparison->is_summary;
    bool are_alike =
        is_summary[OLD] == is_summary[NEW] && (is_summary[OLD] || runs[OLD] == runs[NEW]);
    for (Side side = OLD; side < (are_alike ? NEW : SIDE_COUNT); side++) {
        buffer_add_string(text, are_alike     ? "Each side"
                                : side == OLD ? "The old side"
                                              : ", and the new side");
        if (is_summary[side])
            buffer_add_string(text, " is a summary");
        else
            buffer_format(text, runs[side] == 1 ? " was built once" : " was built %zu times",
                          runs[side]);
    }
    buffer_add_char(text, '.');
}

static void add_precision(Buffer *text, const Comparison *comparison, const Thresholds *thresholds)
{
    if (comparison->method->is_literal) {
        buffer_format(text, " Only the thresholds were used (over %s%%",
                      amount_format(thresholds->percent).text);
        if (thresholds_min_time(thresholds)) {
            buffer_add_string(text, ", and ");
            human_amount(text, thresholds_min_time(thresholds), UNIT_SECONDS);
            buffer_add_string(text, " for a time");
        }
        buffer_add_string(text, "), so noise can pass for a change.");
    } else if (comparison->resolution.percent > 0) {
        buffer_add_string(text, " The smallest change in time that this can show is ");
        words_for_rough(text, comparison->resolution.percent, false);
        buffer_add_string(text, "%.");
    } else if (!comparison->method->uses_runs ||
               (comparison->sample_counts[OLD] == 1 && comparison->sample_counts[NEW] == 1)) {
        buffer_add_string(text, " The noise is unknown, so a time counts only past 50%.");
    }
}

static void add_control(Page *page, const Interval *control)
{
    buffer_add_string(&page->text, " As a control, the old side against itself gave ");
    if (control->percent == 0)
        buffer_add_string(&page->text, "0%");
    else
        human_percent(&page->text, control->percent);
    if (control->high > control->low)
        words_for_margin(page, control);
    buffer_add_char(&page->text, '.');
}

void put_method(Page *page, const Comparison *comparison, const Thresholds *thresholds)
{
    if (!comparison->sample_counts[OLD] || !comparison->sample_counts[NEW])
        return;
    add_work(page, comparison);
    if (comparison_is_of_same_work(comparison)) {
        buffer_add_string(&page->text,
                          "Every compile has the same compiler, command and inputs on both sides.");
        page_paragraph(page);
        return;
    }
    add_runs(&page->text, comparison);
    add_precision(&page->text, comparison, thresholds);
    if (comparison->control.is_known)
        add_control(page, &comparison->control);
    if (comparison->method->is_paired && comparison->causes.count &&
        comparison->difference.compiles)
        buffer_add_string(
            &page->text,
            " The figures for passes come from separate runs of the compiles that differ.");
    page_paragraph(page);
}

static void add_allowance(Page *page, const Comparison *comparison, const Thresholds *thresholds)
{
    const SourceCause *cause = leading_source_cause(comparison, headline_row(comparison));
    bool is_named = cause && comparison->verdict == VERDICT_REGRESSION;
    if (comparison->unedited.measure && comparison->unedited.verdict == ROW_REGRESSED) {
        buffer_add_string(
            &page->text, is_named
                             ? "This is a regression because files that were not edited got slower."
                             : "Files that were not edited got slower. Look at the headers or "
                               "modules that they read, and at their flags.");
        return;
    }
    if (is_named) {
        buffer_format(&page->text,
                      "This is a regression because the build may grow by only %.1f%%. That is the "
                      "growth of its source, plus the margin that is set by ",
                      comparison->allowance);
        page_add_name(page, "--growth");
        buffer_add_char(&page->text, '.');
        return;
    }
    buffer_format(
        &page->text,
        "New code may cost time and space. This build may grow by %.1f%%. That is the growth of "
        "its source, plus the margin that is set by ",
        comparison->allowance);
    page_add_name(page, "--growth");
    buffer_add_string(&page->text, ". A rise never fails if it is under ");
    human_amount(&page->text, thresholds_min_time(thresholds), UNIT_SECONDS);
    buffer_add_string(&page->text, ", 4 KiB of code or 64 MiB of memory.");
}

static void add_more_runs(Page *page, const Comparison *comparison, const Finding *row)
{
    Buffer *text = &page->text;
    const Resolution *resolution = &comparison->resolution;
    bool is_paired = comparison->method->is_paired;
    if (resolution->runs_needed && row->measure->unit == UNIT_SECONDS) {
        buffer_format(text, "about %u %s would show a change of ", resolution->runs_needed,
                      is_paired ? "rounds" : "runs a side");
        words_for_rough(text, resolution->target, false);
        buffer_add_char(text, '%');
    } else if (comparison->is_summary[OLD] || comparison->is_summary[NEW]) {
        buffer_add_string(text, "compare the records of three runs a side, and not a summary");
    } else if (row->evidence.basis != BASIS_TEST) {
        buffer_add_string(text, is_paired ? "replay three rounds"
                                          : "build each side three times or more");
    } else {
        buffer_add_string(text, "repeat the builds many more times, or on a quieter machine");
    }
    if (!is_paired) {
        buffer_add_string(text, "; ");
        page_add_name(page, "stats-replay");
        buffer_add_string(text, " needs far fewer");
    }
    buffer_add_char(text, '.');
}

static bool has_suspect(const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->findings.count; i++)
        if (comparison->findings.items[i].verdict == ROW_SUSPECT)
            return true;
    return false;
}

static bool has_missing_work(const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->exclusions.count; i++)
        if (comparison->exclusions.items[i].is_one_sided &&
            !comparison->exclusions.items[i].is_harmless)
            return true;
    return false;
}

void put_advice(Page *page, const Comparison *comparison, const Thresholds *thresholds)
{
    Buffer *text = &page->text;
    Verdict verdict = comparison->verdict;
    const Finding *row =
        verdict == VERDICT_INCONCLUSIVE ? outcome_open_row(comparison, false) : NULL;
    Reason reason = row ? row->reason : REASON_NONE;
    if (verdict == VERDICT_INCONCLUSIVE && comparison->difference.compiles &&
        has_missing_work(comparison)) {
        buffer_add_string(text,
                          "Work that is no longer done counts as a saving only once its source "
                          "is deleted.");
    } else if (reason == REASON_WALL_CLOCK) {
        buffer_add_string(text, "The suspect was timed by the wall clock, which counts waits too. "
                                "To settle it, replay the builds with ");
        page_add_name(page, "stats-replay");
        buffer_add_char(text, '.');
    } else if (row && has_suspect(comparison)) {
        buffer_add_string(text, "A suspect is slower only against the other passes, so it may be "
                                "they that got faster. To settle it, replay the builds with ");
        page_add_name(page, "stats-replay");
        buffer_add_char(text, '.');
    } else if (reason == REASON_RACE) {
        buffer_add_string(text, "To settle it, collect with ");
        page_add_name(page, "--steady");
        buffer_add_string(text, ", or replay the builds.");
    } else if (reason == REASON_UNKNOWN_WORK) {
        buffer_add_string(text, "To settle it, compare with records, or with a summary by file.");
    } else if (reason == REASON_NOISE || reason == REASON_UNCONFIRMED) {
        buffer_add_string(text, "To settle it, ");
        add_more_runs(page, comparison, row);
    } else if (comparison->allows_growth && !comparison->has_new_failure &&
               (verdict == VERDICT_GROWTH || verdict == VERDICT_REGRESSION)) {
        add_allowance(page, comparison, thresholds);
    } else if (verdict == VERDICT_REGRESSION && !comparison->has_new_failure &&
               comparison->is_summary[OLD]) {
        buffer_add_string(text,
                          "A summary or baseline does not say what changed, so new code gets no "
                          "allowance against it.");
    }
    if (text->length)
        page_paragraph(page);
}
