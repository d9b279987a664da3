#include "write/headline.h"

#include <math.h>

#include "base/map.h"
#include "base/path.h"
#include "judge/outcome.h"
#include "model/human.h"
#include "write/coverage.h"
#include "write/report_sources.h"
#include "write/row_words.h"

#define MEASURED_PART " in the measured part"
/* In per cent: the share of an increase that is most of it, and one that is worth naming. */
#define MOST 50
#define LEADING 20
enum { MOST_FLAGS = 2 };

static const char *const verdict_words[VERDICT_COUNT] = {
    [VERDICT_NO_CHANGE] = "No change",   [VERDICT_IMPROVEMENT] = "Improvement",
    [VERDICT_GROWTH] = "Growth",         [VERDICT_INCONCLUSIVE] = "Inconclusive",
    [VERDICT_REGRESSION] = "Regression",
};

static void say(Page *page, const char *words)
{
    buffer_add_string(&page->text, words);
}

static bool is_finding(const Finding *row)
{
    return row->scope != SCOPE_REPEAT && !row->is_echo && !row->is_secondary &&
           row->evidence.shows != SHOWS_CHANGE_WITH_WHOLE;
}

/* Time leads; then, of rows of one kind, the first that is a finding in its own right. */
static const Finding *leading_row(const Comparison *comparison, RowVerdict verdict)
{
    const Finding *lead = NULL;
    int best = 0;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        int rank = 2 * measure_importance(row->measure) + !is_finding(row);
        if (row->verdict == verdict && outcome_heeds(comparison, row, false) &&
            (!lead || rank < best)) {
            lead = row;
            best = rank;
        }
    }
    return lead;
}

static const Finding *whole_time(const Comparison *comparison)
{
    const Finding *time = findings_lead(&comparison->findings);
    return time && finding_is_whole(time) ? time : NULL;
}

static bool has_doubtful_warning(const Comparison *comparison)
{
    return comparison->warnings.count && !comparison->warnings.items->is_harmless;
}

/* Unless the measured part's time rose by more. */
static bool is_led_by_unseen(const Comparison *comparison)
{
    const Account *accounts = comparison->unseen.accounts;
    const Finding *lead = leading_row(comparison, ROW_REGRESSED);
    return comparison->unseen.has_risen &&
           (!lead || lead->measure->unit != UNIT_SECONDS ||
            finding_delta(lead) < accounts[NEW].unseen - accounts[OLD].unseen);
}

static bool is_led_by_unedited(const Comparison *comparison)
{
    return comparison->unedited.measure && comparison->unedited.verdict == ROW_REGRESSED &&
           whole_time(comparison);
}

const Finding *headline_row(const Comparison *comparison)
{
    if (comparison->has_new_failure || is_led_by_unseen(comparison))
        return NULL;
    switch (comparison->verdict) {
    case VERDICT_REGRESSION:
        return is_led_by_unedited(comparison) ? whole_time(comparison)
                                              : leading_row(comparison, ROW_REGRESSED);
    case VERDICT_INCONCLUSIVE:
        return has_doubtful_warning(comparison) ? NULL : whole_time(comparison);
    case VERDICT_GROWTH:
        return leading_row(comparison, ROW_GROWTH);
    default:
        return leading_row(comparison, ROW_IMPROVED);
    }
}

static bool is_of_flags(const Comparison *comparison)
{
    return comparison_names_flags(comparison) && comparison->difference.is_of_commands;
}

bool headline_names_source(const Comparison *comparison)
{
    return comparison->allows_growth && leading_source_cause(comparison, headline_row(comparison));
}

static bool has_bare_figure(const Comparison *comparison)
{
    return comparison->gated_verdict == VERDICT_REGRESSION && !comparison->is_accepted &&
           comparison->difference.is_of_sources &&
           leading_source_cause(comparison, headline_row(comparison));
}

static void add_amount(Page *page, const Finding *row)
{
    say(page, " (");
    human_amount(&page->text, amount_magnitude(finding_delta(row)), row->measure->unit);
    say(page, ")");
}

/* A change in the whole build has its size too, and one that was not shown has its margin. */
static void add_figure(Page *page, const Comparison *comparison, const Finding *row)
{
    words_for_row(page, comparison, row);
    if (!finding_has_moved(row)) {
        words_for_margin(page, row_is_told_relatively(row) ? &row->evidence.relative
                                                           : &row->evidence.change);
    } else if (finding_is_whole(row) &&
               (row->measure->unit == UNIT_SECONDS || row->measure->unit == UNIT_BYTES)) {
        add_amount(page, row);
    }
}

static void add_place(Page *page, const Comparison *comparison, const Finding *row)
{
    if (!row->blame || comparison->units < 2)
        return;
    const Shares *files = &row->blame->by[BLAME_FILES];
    const Shares *places = files->count ? files : &row->blame->by[BLAME_MODULES];
    if (!places->count || round(places->items->percent) <= MOST ||
        string_is(places->items->name, "."))
        return;
    say(page, ", mostly in ");
    page_add_name(page, places->items->name);
}

static void add_through(Page *page, const Cause *cause)
{
    const char *name = cause && cause->row.blame ? cause->row.blame->through : NULL;
    if (!name)
        return;
    say(page, ", through ");
    page_add_name(page, *name == '/' ? path_base_name(name) : name);
}

/* A compiler's developer knows passes, and a project's developer knows flags, files and lines. */
static void add_cause(Page *page, const Comparison *comparison, const Finding *row)
{
    const SourceCause *in_sources = leading_source_cause(comparison, row);
    const Cause *cause = comparison->causes.count ? comparison->causes.items : NULL;
    if (row->names[KEY_PASS] ||
        (cause && (cause->row.measure->unit != row->measure->unit || cause->percent < LEADING)))
        cause = NULL;
    if (is_of_flags(comparison)) {
        say(page, ", ");
        words_for_flags(page, comparison->own_flags, MOST_FLAGS);
    } else if (in_sources) {
        say(page, has_bare_figure(comparison) ? ": " : "; ");
        words_for_leading_cause(page, in_sources);
        /* A section's name does not say where to look. */
        if (in_sources->kind == CAUSE_SECTION)
            add_place(page, comparison, row);
    } else if (cause && !comparison->allows_growth) {
        say(page, round(cause->percent) >= MOST ? ", mostly in the pass " : ", led by the pass ");
        words_for_pass(page, cause->row.names[KEY_PASS]);
    } else {
        if (finding_is_whole(row))
            add_place(page, comparison, row);
        add_through(page, cause);
    }
}

static void add_source(Page *page, const Comparison *comparison, const Finding *row)
{
    double percent;
    long double own;
    if (!difference_source_percent(&comparison->difference, &percent))
        return;
    if (percent < 0.05) {
        say(page, ", with no more source");
        return;
    }
    bool is_in_line =
        finding_percent(row, &own) && row->verdict == ROW_GROWTH && own <= comparison->allowance;
    buffer_format(&page->text, ", %s %.1f%% more source",
                  is_in_line      ? "in line with"
                  : own > percent ? "with only"
                                  : "with",
                  percent);
}

/* Where a part leads, the whole build's time is told as well. */
static void add_whole_time(Page *page, const Comparison *comparison, const Finding *row)
{
    const Finding *time = whole_time(comparison);
    if (!time || time == row || has_doubtful_warning(comparison) ||
        (finding_is_whole(row) && time->verdict != ROW_IMPROVED))
        return;
    say(page, time->verdict == ROW_IMPROVED ? "; but the build's " : "; the build's ");
    add_figure(page, comparison, time);
}

static void add_change(Page *page, const Comparison *comparison, const Finding *row)
{
    if (!row)
        return;
    bool is_rise = row->verdict != ROW_IMPROVED;
    add_figure(page, comparison, row);
    if (is_rise && comparison->allows_growth && finding_is_whole(row) &&
        !leading_source_cause(comparison, row))
        add_source(page, comparison, row);
    if (is_of_flags(comparison) || leading_source_cause(comparison, row) ||
        (is_rise && (row->verdict != ROW_GROWTH || row == whole_time(comparison))))
        add_cause(page, comparison, row);
    add_whole_time(page, comparison, row);
}

static void add_regression(Page *page, const Comparison *comparison)
{
    const Finding *row = headline_row(comparison);
    const Finding *unedited = &comparison->unedited;
    if (!is_led_by_unedited(comparison) || leading_source_cause(comparison, row)) {
        add_change(page, comparison, row);
        return;
    }
    add_figure(page, comparison, row);
    if (finding_delta(unedited) > finding_delta(row) / 2 && finding_delta(row) > 0) {
        say(page, ", mostly in " UNEDITED_REMARK);
    } else {
        say(page, ", and " UNEDITED_REMARK " take ");
        human_amount(&page->text, finding_delta(unedited), UNIT_SECONDS);
        say(page, " longer");
    }
    add_through(page, comparison->causes.count ? comparison->causes.items : NULL);
}

/* The figure is a regression's verdict enough, if what the author did follows it. */
static void add_bare_regression(Page *page, const Comparison *comparison)
{
    const Finding *row = headline_row(comparison);
    say(page, row->measure->unit == UNIT_SECONDS ? "Compile time " : "Code size ");
    words_for_change(page, row);
    add_amount(page, row);
    add_cause(page, comparison, row);
    add_whole_time(page, comparison, row);
}

static void add_open_row(Page *page, const Comparison *comparison, const Finding *row)
{
    add_figure(page, comparison, row);
    if (row->verdict == ROW_INCONCLUSIVE)
        buffer_format(
            &page->text, " %s",
            words_for_reason(row->reason == REASON_UNCONFIRMED && row->evidence.basis == BASIS_TEST
                                 ? REASON_NOISE
                                 : row->reason));
}

/* The first piece of work that was left out or is missing, and how many more there are. */
static void add_gaps(Page *page, const Comparison *comparison)
{
    const Exclusion *first = NULL;
    size_t count = 0;
    bool are_all_missing = true;
    for (size_t i = 0; i < comparison->exclusions.count; i++) {
        const Exclusion *gap = &comparison->exclusions.items[i];
        if (gap->is_harmless)
            continue;
        first = count++ ? first : gap;
        are_all_missing &= gap->is_one_sided && (gap->file || gap->module);
    }
    if (!first || !are_all_missing) {
        say(page, "some work was left out");
        return;
    }
    page_add_name(page, first->file ? first->file : first->module);
    if (count > 1)
        buffer_format(&page->text, " and %zu other%s", count - 1, text_plural(count - 1));
    say(page, count > 1 ? " are missing from the new build" : " is missing from the new build");
}

static void add_doubt(Page *page, const Comparison *comparison)
{
    const Finding *suspect = leading_row(comparison, ROW_SUSPECT);
    const Finding *row = outcome_open_row(comparison, false);
    const Finding *time = whole_time(comparison);
    if (comparison->is_partial) {
        if (time && !has_doubtful_warning(comparison))
            add_figure(page, comparison, time);
        else
            say(page, "no regression was shown");
        say(page, ", but ");
        add_gaps(page, comparison);
    } else if (!row || has_doubtful_warning(comparison)) {
        say(page, "the two sides were not measured alike");
    } else if (suspect) {
        say(page, "the suspect is ");
        words_for_row(page, comparison, suspect);
        add_whole_time(page, comparison, suspect);
    } else {
        add_open_row(page, comparison, row);
        if (row->scope == SCOPE_PART)
            add_whole_time(page, comparison, row);
        else if (leading_source_cause(comparison, time) && row->measure->unit == UNIT_SECONDS)
            add_cause(page, comparison, time);
    }
}

static void add_no_change(Page *page, const Comparison *comparison)
{
    const Difference *difference = &comparison->difference;
    const Finding *time = whole_time(comparison);
    if (comparison_is_of_same_work(comparison)) {
        if (difference->compiles == 1)
            say(page, ": the one compile does not differ");
        else
            buffer_format(&page->text, ": none of %zu compiles differs", difference->compiles);
    } else if (time && time->evidence.change.is_known) {
        say(page, ": ");
        add_figure(page, comparison, time);
    } else {
        say(page, " above the thresholds");
    }
}

static void add_failure(Page *page, const Comparison *comparison)
{
    const Exclusion *first = NULL;
    Map names = {0};
    bool are_links = true;
    for (size_t i = 0; i < comparison->exclusions.count; i++) {
        const Exclusion *failure = &comparison->exclusions.items[i];
        if (!failure->failed_name)
            continue;
        first = first ? first : failure;
        are_links &= failure->is_of_link;
        map_get(&names, text_of(failure->failed_name), 1);
    }
    size_t others = names.count - 1;
    map_release(&names);
    if (!first) {
        say(page, "the build fails");
        return;
    }
    page_add_name(page, first->failed_name);
    if (others)
        buffer_format(&page->text, " and %zu other%s", others, text_plural(others));
    say(page, others ? " fail to " : " fails to ");
    say(page, are_links ? "link" : "compile");
}

static const char *gate_remark(Verdict verdict, Verdict gated, bool is_accepted)
{
    if (is_accepted)
        return " accepted";
    return verdict == VERDICT_REGRESSION && gated != verdict ? " outside the gate" : "";
}

void headline_of_comparison(Page *page, const Comparison *comparison)
{
    Verdict verdict = comparison->verdict;
    if (has_bare_figure(comparison)) {
        add_bare_regression(page, comparison);
        return;
    }
    buffer_format(&page->text, "%s%s%s%s", verdict_words[verdict],
                  comparison->unseen.matters && verdict < VERDICT_INCONCLUSIVE ? MEASURED_PART : "",
                  gate_remark(verdict, comparison->gated_verdict, comparison->is_accepted),
                  verdict == VERDICT_NO_CHANGE ? "" : ": ");
    if (comparison->has_new_failure)
        add_failure(page, comparison);
    else if (is_led_by_unseen(comparison))
        coverage_add_rise(page, &comparison->unseen);
    else if (verdict == VERDICT_NO_CHANGE)
        add_no_change(page, comparison);
    else if (verdict == VERDICT_INCONCLUSIVE)
        add_doubt(page, comparison);
    else if (verdict == VERDICT_REGRESSION)
        add_regression(page, comparison);
    else
        add_change(page, comparison, headline_row(comparison));
}

const char *headline_cause(const Comparison *comparison, Arena *arena)
{
    enum { SEPARATOR = sizeof ", " - 1 };
    const Finding *row = headline_row(comparison);
    Page page = {0};
    if (row)
        add_cause(&page, comparison, row);
    const char *cause =
        page.text.length ? arena_format(arena, "%s", page.text.bytes + SEPARATOR) : NULL;
    page_release(&page);
    return cause;
}

void headline_of_report(Page *page, const Report *report)
{
    Verdict verdict = report_verdict(report);
    size_t count = 0;
    bool is_partial = false;
    bool is_accepted = true;
    for (size_t i = 0; i < report->count; i++) {
        is_accepted &=
            report->comparisons[i].verdict != verdict || report->comparisons[i].is_accepted;
        count += report->comparisons[i].verdict == verdict;
        is_partial |= report->comparisons[i].unseen.matters && verdict < VERDICT_INCONCLUSIVE;
    }
    buffer_format(&page->text, "%s%s%s in %zu of %zu configurations", verdict_words[verdict],
                  is_partial ? MEASURED_PART : "",
                  gate_remark(verdict, report_gated_verdict(report), is_accepted), count,
                  report->count);
}
