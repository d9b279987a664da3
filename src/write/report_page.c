/* A comparison for people: the pull-request comment, and the same as plain text. */
#include <stdlib.h>

#include "write/headline.h"
#include "write/human.h"
#include "write/report.h"

enum { LONGEST_NAME = 200, MOST_ROWS_LISTED = 30, MOST_EXCLUSIONS_OPEN = 10, SMALLEST_SHARE = 5 };

/* Rows whose verdicts lie in a range. The first few stand open, and the rest are folded. */
static const struct {
    const char *title;
    RowVerdict first, last;
    size_t open_rows;
} sections[] = {
    {"Regressed", ROW_REGRESSED, ROW_REGRESSED, 10},
    {"Improved", ROW_IMPROVED, ROW_IMPROVED, 5},
    {"Inconclusive", ROW_INCONCLUSIVE, ROW_INCONCLUSIVE, 0},
    {"Changed, neither better nor worse", ROW_CHANGED, ROW_CHANGED, 0},
    {"On one side only", ROW_ADDED, ROW_REMOVED, 0},
};

static void put_column(Page *page, const char *heading, bool is_right_aligned)
{
    buffer_add_string(&page->text, heading);
    page_column(page, is_right_aligned);
}

static void put_name(Page *page, const char *name)
{
    page_add_name(page, name ? name : "");
    page_cell(page);
}

static void put_remainder(Page *page, size_t listed, size_t count)
{
    if (count <= listed)
        return;
    buffer_format(&page->text, "%zu more not shown; ", count - listed);
    page_add_name(page, "--format json");
    buffer_add_string(&page->text, " lists them all.");
    page_paragraph(page);
}

static void put_exclusion_table(Page *page, const char *heading, const Exclusion *exclusions,
                                size_t count)
{
    put_column(page, "module", false);
    put_column(page, "file", false);
    put_column(page, heading, false);
    for (const Exclusion *exclusion = exclusions; exclusion < exclusions + count; exclusion++) {
        put_name(page, exclusion->module);
        put_name(page, exclusion->file);
        buffer_add_string(&page->text, exclusion->reason);
        if (exclusion->detail) {
            buffer_add_string(&page->text, ": ");
            page_add_name(page, exclusion->detail);
        }
        if (exclusion->is_new_failure && page->is_markdown)
            buffer_add_string(&page->text, " :no_entry:");
        page_cell(page);
    }
    page_end_table(page);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void put_exclusions(Page *page, const char *heading, const Exclusions *list)
{
    size_t open = smaller(list->count, MOST_EXCLUSIONS_OPEN);
    size_t listed = smaller(list->count, MOST_ROWS_LISTED);
    if (open)
        put_exclusion_table(page, heading, list->items, open);
    if (listed == open)
        return;
    buffer_format(&page->text, "%zu more like these", list->count - open);
    page_begin_fold(page);
    put_exclusion_table(page, heading, list->items + open, listed - open);
    put_remainder(page, listed, list->count);
    page_end_fold(page);
}

static void put_figure_columns(Page *page)
{
    put_column(page, "old", true);
    put_column(page, "new", true);
    put_column(page, "change", true);
}

static void put_figures(Page *page, const Finding *finding)
{
    headline_metric(page, finding);
    page_cell(page);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        human_amount(&page->text, finding->values[side], finding->measure->unit);
        page_cell(page);
    }
    bool is_bold = finding->verdict <= ROW_IMPROVED;
    if (is_bold)
        page_add_bold_mark(page);
    headline_change(page, finding);
    if (is_bold)
        page_add_bold_mark(page);
    page_cell(page);
}

/* A machine that cannot count something may report zero for it. */
static bool has_news(const Finding *finding)
{
    return finding->is_whole &&
           (finding_delta(finding) || (finding->values[OLD] && finding->values[NEW]));
}

static void put_whole_build(Page *page, const Comparison *comparison)
{
    static const char *const emoji[ROW_VERDICT_COUNT] = {
        [ROW_REGRESSED] = ":no_entry:", [ROW_IMPROVED] = ":white_check_mark:"};
    bool has_rows = false;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *finding = &comparison->findings.items[i];
        RowVerdict verdict = finding->verdict;
        if (!has_news(finding))
            continue;
        if (!has_rows) {
            put_column(page, comparison->is_partial ? "matched work" : "whole build", false);
            put_figure_columns(page);
            put_column(page, "", false);
        }
        has_rows = true;
        put_figures(page, finding);
        if (verdict <= ROW_INCONCLUSIVE)
            buffer_add_string(&page->text, page->is_markdown && emoji[verdict]
                                               ? emoji[verdict]
                                               : row_verdict_names[verdict]);
        page_cell(page);
    }
    if (has_rows)
        page_end_table(page);
}

static void put_shares(Page *page, const Share *shares)
{
    for (size_t i = 0;
         i < MOST_SHARES && shares[i].name && (!i || shares[i].percent >= SMALLEST_SHARE); i++) {
        buffer_add_string(&page->text, i ? ", " : "");
        page_add_name(page, shares[i].name);
        buffer_format(&page->text, shares[i].percent < 1 ? " under 1%%" : " %.0f%%",
                      shares[i].percent);
    }
    page_cell(page);
}

static void put_finding_table(Page *page, const Keys *keys, const Finding *const *findings,
                              size_t count)
{
    bool has_shares = false;
    for (size_t i = 0; i < count; i++)
        has_shares |= findings[i]->shares[0].name != NULL;
    for (size_t key = 0; key < keys->count; key++)
        put_column(page, key_names[keys->items[key]], false);
    put_column(page, "metric", false);
    put_figure_columns(page);
    if (has_shares)
        put_column(page, "mostly in", false);
    for (size_t i = 0; i < count; i++) {
        for (size_t key = 0; key < keys->count; key++)
            put_name(page, findings[i]->names[keys->items[key]]);
        put_figures(page, findings[i]);
        if (has_shares)
            put_shares(page, findings[i]->shares);
    }
    page_end_table(page);
}

/* The calls of events that come and go with the noise are not worth a reader's time. */
static bool is_listed(const Finding *finding)
{
    bool is_noise = finding->verdict == ROW_INCONCLUSIVE &&
                    finding->measure->traits.direction == DIRECTION_NEUTRAL;
    return !finding->is_whole && !finding->repeats_whole && !is_noise;
}

static void put_section(Page *page, const Comparison *comparison, size_t section)
{
    VECTOR(const Finding *) rows = {0};
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *finding = &comparison->findings.items[i];
        if (finding->verdict >= sections[section].first &&
            finding->verdict <= sections[section].last && is_listed(finding))
            VECTOR_PUSH(rows, finding);
    }
    size_t open = smaller(rows.count, sections[section].open_rows);
    size_t listed = smaller(rows.count, MOST_ROWS_LISTED);
    if (open) {
        page_add_bold_mark(page);
        buffer_format(&page->text, "%s (%zu)", sections[section].title, rows.count);
        page_add_bold_mark(page);
        page_paragraph(page);
        put_finding_table(page, &comparison->keys, rows.items, open);
    }
    if (listed > open) {
        buffer_format(&page->text, open ? "%s: %zu more" : "%s (%zu)", sections[section].title,
                      rows.count - open);
        page_begin_fold(page);
        put_finding_table(page, &comparison->keys, rows.items + open, listed - open);
        put_remainder(page, listed, rows.count);
        page_end_fold(page);
    }
    free(rows.items);
}

static void put_comparison(Page *page, const Report *report, const Comparison *comparison)
{
    bool is_part = report->count > 1;
    if (is_part) {
        page_add_name(page, comparison->label);
        buffer_add_string(&page->text, " · ");
    }
    headline_of_comparison(page, comparison);
    page_heading(page, is_part ? 4 : 3);
    if (comparison->label && !is_part) {
        page_add_name(page, comparison->label);
        buffer_add_string(&page->text, " · ");
    }
    headline_method(page, comparison, &report->thresholds);
    page_paragraph(page);

    put_exclusions(page, "not compared", &comparison->exclusions);
    put_exclusions(page, "warning", &comparison->warnings);
    put_whole_build(page, comparison);
    for (size_t section = 0; section < COUNT_OF(sections); section++)
        put_section(page, comparison, section);
}

static void write_page(FILE *out, const Report *report, bool is_markdown)
{
    Page page = {.out = out, .is_markdown = is_markdown, .longest_name = LONGEST_NAME};
    if (report->count > 1) {
        headline_of_report(&page, report);
        page_heading(&page, 3);
    }
    for (size_t i = 0; i < report->count; i++)
        put_comparison(&page, report, &report->comparisons[i]);
    page_release(&page);
}

void report_write_markdown(FILE *out, const Report *report)
{
    write_page(out, report, true);
}

void report_write_text(FILE *out, const Report *report)
{
    write_page(out, report, false);
}
