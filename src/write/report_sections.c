#include "write/report_sections.h"

#include <stdlib.h>

#include "judge/readings.h"
#include "write/report_tables.h"

enum { MOST_EXCLUSIONS_OPEN = 4, MOST_WHOLE_ROWS_OPEN = 8 };

typedef VECTOR(const Finding *) Rows;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t layout_room(const Layout *layout, Tier tier, size_t count)
{
    size_t start = (size_t)tier * TIER_SIZE;
    size_t room = layout->limit > start ? layout->limit - start : 0;
    return count < room ? count : room;
}

size_t layout_take(Layout *layout, Tier tier, size_t count)
{
    size_t room = layout_room(layout, tier, count);
    layout->dropped += count - room;
    return room;
}

/* A terminal cannot fold. */
static size_t most_listed(const Page *page)
{
    return page->is_markdown ? 100 : 30;
}

void put_remainder(Page *page, size_t count, const char *why)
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
        bool leads = (!row->is_secondary || adds_news) &&
                     row->measure->traits.direction != DIRECTION_NEUTRAL &&
                     row->verdict != ROW_CHANGED;
        Rows *rows = open->count < MOST_WHOLE_ROWS_OPEN && leads ? open : folded;
        VECTOR_PUSH(*rows, row);
    }
}

static const char *whole_heading(const Comparison *comparison)
{
    return comparison->is_partial || comparison->matched_units < comparison->units ? "matched work"
           : comparison->unseen.matters                                            ? "measured part"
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

void put_tables(Layout *layout, const Comparison *comparison)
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
