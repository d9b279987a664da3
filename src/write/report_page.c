/* A comparison for people: the pull-request comment, and the same as plain text. */
#include <ctype.h>
#include <stdlib.h>

#include "judge/readings.h"
#include "write/headline.h"
#include "write/report.h"
#include "write/report_tables.h"

enum {
    LONGEST_NAME = 200,
    MOST_EXCLUSIONS_OPEN = 4,
    MOST_WHOLE_ROWS_OPEN = 8,
    /* For the marker that stats-post appends. */
    SPARE_BYTES = 256,
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A terminal cannot fold. */
static size_t most_listed(const Page *page)
{
    return page->is_markdown ? 100 : 30;
}

static void put_remainder(Page *page, size_t count, const char *why)
{
    if (!count)
        return;
    buffer_format(&page->text, "%zu more %s; ", count, why);
    page_add_name(page, "--format json");
    buffer_add_string(&page->text, " lists them all.");
    page_paragraph(page);
}

static void put_exclusions(Layout *layout, const char *heading, const Exclusions *list)
{
    Page *page = &layout->page;
    size_t open = smaller(list->count, MOST_EXCLUSIONS_OPEN);
    size_t listed = smaller(list->count, most_listed(page));
    size_t folded = layout_take(layout, TIER_MORE_EXCLUSIONS, listed - open);
    put_exclusion_table(page, heading, list->items, layout_take(layout, TIER_EXCLUSIONS, open));
    if (!folded) {
        layout->dropped += list->count - listed;
        return;
    }
    buffer_format(&page->text, "%zu more like these", list->count - open);
    page_begin_fold(page);
    put_exclusion_table(page, heading, list->items + open, folded);
    put_remainder(page, list->count - listed, "not shown");
    page_end_fold(page);
}

/* A machine that cannot count something may report zero for it. */
static bool has_news(const Finding *finding)
{
    return finding->is_whole && finding->basis != BASIS_NONE &&
           (finding_delta(finding) || (finding->values[OLD] && finding->values[NEW]));
}

static bool repeats_matched(const Comparison *comparison, const Finding *overall)
{
    for (size_t i = 0; i < comparison->findings.count && comparison->findings.items[i].is_whole;
         i++)
        if (measure_order(comparison->findings.items[i].measure, overall->measure) == 0 &&
            memcmp(comparison->findings.items[i].values, overall->values, sizeof overall->values) ==
                0)
            return true;
    return false;
}

/* One clock stands open. Another joins it only to say something that the first does not. */
static void sort_whole_rows(const Comparison *comparison, const Findings *findings, Rows *open,
                            Rows *folded)
{
    RowVerdict told = ROW_UNCHANGED;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *row = &findings->items[i];
        if (!has_news(row) ||
            (findings == &comparison->overall && repeats_matched(comparison, row)))
            continue;
        bool adds_news = finding_has_moved(row) && row->verdict != told;
        if (row->measure->unit == UNIT_SECONDS && (!row->is_secondary || adds_news))
            told = row->verdict;
        Rows *rows =
            open->count < MOST_WHOLE_ROWS_OPEN && (!row->is_secondary || adds_news) ? open : folded;
        VECTOR_PUSH(*rows, row);
    }
}

static const char *whole_heading(const Comparison *comparison)
{
    return comparison->is_partial || comparison->matched_units < comparison->units ? "matched work"
                                                                                   : "whole build";
}

static void put_other_totals(Layout *layout, const Comparison *comparison, const Rows *rows)
{
    size_t count = layout_take(layout, TIER_BACKGROUND, rows->count);
    if (!count)
        return;
    buffer_format(&layout->page.text, "Other totals (%zu)", rows->count);
    page_begin_fold(&layout->page);
    put_whole_table(&layout->page, comparison, whole_heading(comparison), rows->items, count);
    page_end_fold(&layout->page);
}

typedef enum {
    SECTION_REGRESSED,
    SECTION_IMPROVED,
    SECTION_UNCONFIRMED,
    SECTION_ONE_SIDED,
    SECTION_INCONCLUSIVE,
    SECTION_ECHOES,
    SECTION_CHANGED,
    SECTION_STEADY,
    SECTION_COUNT
} Section;

/* The first few rows stand open, and the rest are folded. */
static const struct {
    const char *title;
    size_t open_rows;
    Tier open_tier, folded_tier;
} sections[SECTION_COUNT] = {
    [SECTION_REGRESSED] = {"Regressed", 8, TIER_REGRESSED, TIER_MORE_REGRESSED},
    [SECTION_IMPROVED] = {"Improved", 3, TIER_IMPROVED, TIER_MORE_IMPROVED},
    [SECTION_UNCONFIRMED] = {"Unconfirmed", .folded_tier = TIER_UNDECIDED},
    [SECTION_ONE_SIDED] = {"On one side only", .folded_tier = TIER_UNDECIDED},
    [SECTION_INCONCLUSIVE] = {"Inconclusive", .folded_tier = TIER_UNDECIDED},
    [SECTION_ECHOES] = {"The same changes, in enclosing passes and other clocks",
                        .folded_tier = TIER_BACKGROUND},
    [SECTION_CHANGED] = {"Changed, neither better nor worse", .folded_tier = TIER_BACKGROUND},
    [SECTION_STEADY] = {"Times with no change shown", .folded_tier = TIER_BACKGROUND},
};

/* SECTION_COUNT for a row that is elsewhere, or not worth a reader's time. */
static Section section_of(const Finding *row)
{
    const Measure *measure = row->measure;
    if (row->is_whole || row->repeats_whole || row->is_cause || row->basis == BASIS_NONE)
        return SECTION_COUNT;
    if (row->is_echo || row->follows_whole)
        return SECTION_ECHOES;
    if (finding_has_moved(row))
        return row->verdict == ROW_REGRESSED ? SECTION_REGRESSED : SECTION_IMPROVED;
    if (row->verdict == ROW_ADDED || row->verdict == ROW_REMOVED)
        return SECTION_ONE_SIDED;
    if (measure->traits.direction == DIRECTION_NEUTRAL)
        return row->verdict == ROW_CHANGED ? SECTION_CHANGED : SECTION_COUNT;
    if (row->is_suspect)
        return SECTION_UNCONFIRMED;
    if (row->verdict == ROW_INCONCLUSIVE && !row->is_noisy)
        return SECTION_INCONCLUSIVE;
    bool is_plain_time = measure->unit == UNIT_SECONDS && !measure_is_split(measure) &&
                         !string_is(measure->metric, "self");
    return row->basis == BASIS_TEST && is_plain_time ? SECTION_STEADY : SECTION_COUNT;
}

static int size_order(const void *left, const void *right)
{
    const Finding *a = *(const Finding *const *)left;
    const Finding *b = *(const Finding *const *)right;
    int order = ORDER(finding_size(b), finding_size(a));
    return order ? order : ORDER(a, b);
}

/* The causes stand for every time that regressed, so the smaller times come last, and folded. */
static bool is_minor(const Comparison *comparison, const Finding *row)
{
    return row->verdict == ROW_REGRESSED && keys_are_pass(&comparison->keys) &&
           comparison->causes.count && row->measure->unit == UNIT_SECONDS;
}

static Rows rows_of(const Comparison *comparison, Section section)
{
    Rows rows = {0};
    for (int minor = 0; minor < 2; minor++) {
        for (size_t i = 0; i < comparison->findings.count; i++) {
            const Finding *row = &comparison->findings.items[i];
            if (is_minor(comparison, row) == minor && section_of(row) == section)
                VECTOR_PUSH(rows, row);
        }
    }
    if (section == SECTION_STEADY)
        VECTOR_SORT(rows, size_order);
    return rows;
}

/* Open tables share one screen with the causes. */
static size_t open_rows(const Comparison *comparison, Section section, const Rows *rows)
{
    bool is_crowded = comparison->causes.count && section == SECTION_REGRESSED;
    size_t count = smaller(rows->count, sections[section].open_rows / (is_crowded ? 2 : 1));
    while (count && is_minor(comparison, rows->items[count - 1]))
        count--;
    return count;
}

static const char *title_of(const Comparison *comparison, Section section)
{
    bool follows_causes = comparison->causes.count && keys_are_pass(&comparison->keys);
    return section == SECTION_REGRESSED && follows_causes ? "Also regressed"
                                                          : sections[section].title;
}

static void put_open_rows(Layout *layout, const Comparison *comparison, Section section,
                          const Rows *rows)
{
    Page *page = &layout->page;
    size_t count =
        layout_take(layout, sections[section].open_tier, open_rows(comparison, section, rows));
    if (!count)
        return;
    page_add_bold_mark(page);
    buffer_format(&page->text, "%s (%zu)", title_of(comparison, section), rows->count);
    page_add_bold_mark(page);
    page_paragraph(page);
    put_finding_table(page, comparison, rows->items, count);
}

static void put_folded_rows(Layout *layout, const Comparison *comparison, Section section,
                            const Rows *rows)
{
    enum { MOST_BACKGROUND_ROWS = 20 };
    Page *page = &layout->page;
    Tier tier = sections[section].folded_tier;
    size_t open = open_rows(comparison, section, rows);
    size_t listed =
        smaller(rows->count, tier == TIER_BACKGROUND ? MOST_BACKGROUND_ROWS : most_listed(page));
    size_t count = layout_take(layout, tier, listed - open);
    if (!count) {
        layout->dropped += rows->count - listed;
        return;
    }
    buffer_format(&page->text, open ? "%s: %zu more" : "%s (%zu)", title_of(comparison, section),
                  rows->count - open);
    page_begin_fold(page);
    put_finding_table(page, comparison, rows->items + open, count);
    put_remainder(page, rows->count - listed, "not shown");
    page_end_fold(page);
}

static void put_blame(Layout *layout, const Comparison *comparison)
{
    size_t count = causes_have_blame(comparison) ? comparison->causes.count : 0;
    count = layout_take(layout, TIER_BLAME, count);
    if (!count)
        return;
    buffer_add_string(&layout->page.text, "Where each cause lies");
    page_begin_fold(&layout->page);
    put_blame_table(&layout->page, comparison, count);
    page_end_fold(&layout->page);
}

static void put_tables(Layout *layout, const Comparison *comparison)
{
    Page *page = &layout->page;
    Rows whole = {0};
    Rows other_totals = {0};
    Rows rows[SECTION_COUNT];
    sort_whole_rows(comparison, &comparison->findings, &whole, &other_totals);
    sort_whole_rows(comparison, &comparison->overall, &whole, &other_totals);

    put_exclusions(layout, "not compared", &comparison->exclusions);
    put_exclusions(layout, "warning", &comparison->warnings);
    put_whole_table(page, comparison, whole_heading(comparison), whole.items,
                    layout_take(layout, TIER_WHOLE, whole.count));
    put_cause_table(page, comparison, layout_take(layout, TIER_CAUSES, comparison->causes.count));
    for (Section section = 0; section < SECTION_COUNT; section++) {
        rows[section] = rows_of(comparison, section);
        put_open_rows(layout, comparison, section, &rows[section]);
    }
    put_blame(layout, comparison);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        put_folded_rows(layout, comparison, section, &rows[section]);
        free(rows[section].items);
    }
    put_other_totals(layout, comparison, &other_totals);
    free(whole.items);
    free(other_totals.items);
}

static void put_links(Layout *layout, const Report *report)
{
    size_t count = layout_take(layout, TIER_LINKS, report->link_count);
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&layout->page.text, i ? " · " : "");
        page_add_link(&layout->page, report->links[i].text, report->links[i].url);
    }
    if (count)
        page_paragraph(&layout->page);
}

static void put_method(Page *page, const Report *report, const Comparison *comparison)
{
    headline_method(page, comparison, &report->thresholds);
    page_paragraph(page);
    if (headline_advice(page, comparison))
        page_paragraph(page);
}

static void put_single(Layout *layout, const Report *report)
{
    Page *page = &layout->page;
    const Comparison *comparison = report->comparisons;
    put_links(layout, report);
    if (layout_take(layout, TIER_METHOD, 1)) {
        if (comparison->label) {
            page_add_name(page, comparison->label);
            buffer_add_string(&page->text, " · ");
        }
        put_method(page, report, comparison);
    }
    put_tables(layout, comparison);
}

/* Other comments on the same page have anchors too, so it has the label in it. */
static void add_anchor_name(Buffer *out, const Report *report, size_t index)
{
    enum { MOST_LETTERS = 24 };
    const char *label = report->comparisons[index].label;
    buffer_format(out, "stats-%zu-", index + 1);
    for (size_t i = 0; label[i] && i < MOST_LETTERS; i++)
        if (isalnum((unsigned char)label[i]))
            buffer_add_char(out, (char)tolower(label[i]));
}

static void put_contents(Layout *layout, const Report *report)
{
    Page *page = &layout->page;
    size_t count = layout_take(layout, TIER_CONTENTS, report->count);
    size_t sections_shown = layout_room(layout, TIER_METHOD, report->count);
    buffer_add_string(&page->text, "configuration");
    page_column(page, false);
    buffer_add_string(&page->text, "verdict");
    page_column(page, false);
    for (size_t i = 0; i < count; i++) {
        bool is_link = page->is_markdown && i < sections_shown;
        buffer_add_string(&page->text, is_link ? "[" : "");
        page_add_name(page, report->comparisons[i].label);
        if (is_link) {
            buffer_add_string(&page->text, "](#");
            add_anchor_name(&page->text, report, i);
            buffer_add_char(&page->text, ')');
        }
        page_cell(page);
        headline_of_comparison(page, &report->comparisons[i]);
        page_cell(page);
    }
    page_end_table_if_any(page);
}

/* Only the first configuration with the report's verdict stands open, to keep to one screen. */
static void put_part(Layout *layout, const Report *report, size_t index, bool is_open)
{
    Page *page = &layout->page;
    const Comparison *comparison = &report->comparisons[index];
    bool is_shown = index < layout_room(layout, TIER_METHOD, report->count);
    bool is_folded = is_shown && !is_open && page->is_markdown;
    if (is_shown && page->is_markdown) {
        buffer_add_string(&page->text, "<a name=\"");
        add_anchor_name(&page->text, report, index);
        buffer_add_string(&page->text, "\"></a>");
    }
    if (is_shown) {
        page_add_name(page, comparison->label);
        buffer_add_string(&page->text, " · ");
        headline_of_comparison(page, comparison);
        page_heading(page, 4);
    }
    if (is_folded) {
        buffer_add_string(&page->text, "Tables");
        page_begin_fold(page);
    }
    if (is_shown)
        put_method(page, report, comparison);
    put_tables(layout, comparison);
    if (is_folded)
        page_end_fold(page);
}

static void put_parts(Layout *layout, const Report *report)
{
    Verdict verdict = report_verdict(report);
    bool has_open = verdict == VERDICT_NO_CHANGE;
    put_links(layout, report);
    put_contents(layout, report);
    for (size_t i = 0; i < report->count; i++) {
        bool is_open = !has_open && report->comparisons[i].verdict == verdict;
        put_part(layout, report, i, is_open);
        has_open |= is_open;
    }
}

typedef struct {
    char *bytes;
    size_t size;
} Draft;

static Draft draft_of(const Report *report, bool is_markdown, size_t limit, bool has_note)
{
    Draft draft = {0};
    FILE *out = memory_check(open_memstream(&draft.bytes, &draft.size));
    Layout layout = {{.out = out, .is_markdown = is_markdown, .longest_name = LONGEST_NAME},
                     .limit = limit};
    if (report->count > 1)
        headline_of_report(&layout.page, report);
    else
        headline_of_comparison(&layout.page, report->comparisons);
    page_heading(&layout.page, 3);
    (report->count > 1 ? put_parts : put_single)(&layout, report);
    put_remainder(&layout.page, has_note ? layout.dropped : 0, "rows did not fit");
    page_release(&layout.page);
    memory_check(fclose(out) == 0 ? draft.bytes : NULL);
    return draft;
}

/* Replaces `best` if the draft fits. */
static bool keep_if_fits(Draft draft, size_t room, Draft *best)
{
    bool fits = draft.size <= room;
    free(fits ? best->bytes : draft.bytes);
    if (fits)
        *best = draft;
    return fits;
}

static bool write_page(FILE *out, const Report *report, bool is_markdown)
{
    size_t room = report->max_bytes - smaller(report->max_bytes, SPARE_BYTES);
    size_t fitting = 0;
    size_t too_many = (size_t)TIER_COUNT * TIER_SIZE;
    Draft best = {0};
    if (!keep_if_fits(draft_of(report, is_markdown, too_many, true), room, &best)) {
        /* The verdict, and the count of what went, may use the spare bytes. */
        keep_if_fits(draft_of(report, is_markdown, 0, false), report->max_bytes, &best);
        keep_if_fits(draft_of(report, is_markdown, 0, true), report->max_bytes, &best);
        while (too_many - fitting > 1) {
            size_t limit = (fitting + too_many) / 2;
            bool fits = keep_if_fits(draft_of(report, is_markdown, limit, true), room, &best);
            *(fits ? &fitting : &too_many) = limit;
        }
    }
    if (best.bytes)
        fwrite(best.bytes, 1, best.size, out);
    free(best.bytes);
    return best.size;
}

bool report_write_markdown(FILE *out, const Report *report)
{
    return write_page(out, report, true);
}

bool report_write_text(FILE *out, const Report *report)
{
    return write_page(out, report, false);
}
