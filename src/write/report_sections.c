#include "write/report_sections.h"

#include <stdlib.h>

#include "judge/readings.h"
#include "write/headline.h"
#include "write/report_sources.h"
#include "write/report_tables.h"

enum { MOST_EXCLUSIONS_OPEN = 4, MOST_WHOLE_ROWS_OPEN = 8 };
/* In per cent of the increase. */
#define SMALLEST_OPEN_CAUSE 10.0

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

static void put_exclusions(Layout *layout, const char *heading, const Exclusion *items,
                           size_t count)
{
    Page *page = &layout->page;
    size_t open = smaller(count, MOST_EXCLUSIONS_OPEN);
    size_t listed = smaller(count, most_listed(page));
    size_t folded = layout_take(layout, TIER_MORE_EXCLUSIONS, listed - open);
    put_exclusion_table(page, heading, items, layout_take(layout, TIER_EXCLUSIONS, open));
    if (!folded) {
        layout->dropped += count - listed;
        return;
    }
    buffer_format(&page->text, "%zu more like these", count - open);
    page_begin_fold(page);
    put_exclusion_table(page, heading, items + open, folded);
    put_remainder(page, count - listed, "not shown");
    page_end_fold(page);
}

/* They come first. The rest are work that came or went, and is in the totals. */
static size_t count_gaps(const Exclusions *exclusions)
{
    size_t count = 0;
    while (count < exclusions->count && !exclusions->items[count].is_harmless)
        count++;
    return count;
}

/* Where a job's failure is listed, that of its build is no news. */
static void put_gaps(Layout *layout, const Exclusions *exclusions)
{
    Exclusions gaps = {0};
    for (size_t i = 0, count = count_gaps(exclusions); i < count; i++) {
        const Exclusion *gap = &exclusions->items[i];
        if (gap->failed_name || !gap->is_new_failure || !exclusions->items->failed_name)
            VECTOR_PUSH(gaps, *gap);
    }
    put_exclusions(layout, "not compared", gaps.items, gaps.count);
    free(gaps.items);
}

/* A machine that cannot count something may report zero for it. */
static bool has_news(const Finding *finding)
{
    return finding_is_whole(finding) && finding->evidence.basis != BASIS_NONE &&
           (finding_delta(finding) || (finding->values[OLD] && finding->values[NEW]));
}

/* One clock stands open. Another joins it only to say something that the first does not. */
static void sort_whole_rows(const Comparison *comparison, Rows *open, Rows *folded)
{
    RowVerdict told = ROW_UNCHANGED;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        if (!has_news(row))
            continue;
        bool adds_news =
            row->verdict <= ROW_IMPROVED && row->verdict != told && !comparison->allows_growth;
        if (row->measure->unit == UNIT_SECONDS && (!row->is_secondary || adds_news))
            told = row->verdict;
        bool only_explains = (comparison->allows_growth || comparison_lacks_passes(comparison)) &&
                             row->verdict != ROW_REGRESSED &&
                             !string_is(row->measure->pass, JOB_PASS);
        bool leads = (!row->is_secondary || adds_news) && row->reason != REASON_PATHS &&
                     !only_explains && row->measure->traits.direction != DIRECTION_NEUTRAL;
        Rows *rows = open->count < MOST_WHOLE_ROWS_OPEN && leads ? open : folded;
        VECTOR_PUSH(*rows, row);
    }
    const Finding *unedited = &comparison->unedited;
    if (unedited->measure && finding_delta(unedited))
        VECTOR_PUSH(*(unedited->verdict == ROW_UNCHANGED ? folded : open), unedited);
}

static const char *whole_heading(const Comparison *comparison)
{
    bool leaves_out = false;
    for (size_t i = 0; i < comparison->exclusions.count; i++)
        leaves_out |= comparison->is_partial && !comparison->exclusions.items[i].is_one_sided;
    return leaves_out                   ? "compared work"
           : comparison->unseen.matters ? "measured part"
                                        : "whole build";
}

static void put_other_totals(Layout *layout, const Comparison *comparison, const Rows *rows)
{
    size_t count = layout_take(layout, TIER_BACKGROUND, rows->count);
    if (!count)
        return;
    buffer_format(&layout->page.text, "Other totals (%zu)", rows->count);
    page_begin_fold(&layout->page);
    if (comparison_lacks_passes(comparison)) {
        buffer_add_string(&layout->page.text,
                          "What the compiler reports itself covers only the compiles that differ.");
        page_paragraph(&layout->page);
    }
    put_whole_table(&layout->page, comparison, whole_heading(comparison), rows->items, count);
    page_end_fold(&layout->page);
}

typedef enum {
    SECTION_REGRESSED,
    SECTION_IMPROVED,
    SECTION_SUSPECT,
    SECTION_PRICE,
    SECTION_GROWTH,
    SECTION_MOVED,
    SECTION_UNCONFIRMED,
    SECTION_ONE_SIDED,
    SECTION_INCONCLUSIVE,
    SECTION_WITH_WHOLE,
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
    [SECTION_SUSPECT] = {"Other suspects", .folded_tier = TIER_MORE_REGRESSED},
    [SECTION_PRICE] = {"The price of the speed-up", 3, TIER_IMPROVED, TIER_MORE_IMPROVED},
    [SECTION_GROWTH] = {"Grew with the new code", .folded_tier = TIER_UNDECIDED},
    [SECTION_MOVED] = {"Costs that only moved between passes", .folded_tier = TIER_UNDECIDED},
    [SECTION_WITH_WHOLE] = {"Moved as the whole build did", .folded_tier = TIER_BACKGROUND},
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
    const Evidence *evidence = &row->evidence;
    if (finding_is_whole(row) || row->scope == SCOPE_REPEAT || row->is_cause ||
        evidence->basis == BASIS_NONE)
        return SECTION_COUNT;
    if (finding_has_moved(row) && evidence->shows == SHOWS_CHANGE_WITH_WHOLE)
        return SECTION_WITH_WHOLE;
    if (row->is_echo)
        return SECTION_ECHOES;
    if (row->reason == REASON_PRICE || row->reason == REASON_MOVED)
        return row->reason == REASON_PRICE ? SECTION_PRICE : SECTION_MOVED;
    if (row->verdict <= ROW_GROWTH)
        return (const Section[]){[ROW_REGRESSED] = SECTION_REGRESSED,
                                 [ROW_IMPROVED] = SECTION_IMPROVED,
                                 [ROW_SUSPECT] = SECTION_SUSPECT,
                                 [ROW_GROWTH] = SECTION_GROWTH}[row->verdict];
    if (row->verdict == ROW_ADDED || row->verdict == ROW_REMOVED)
        return SECTION_ONE_SIDED;
    if (measure->traits.direction == DIRECTION_NEUTRAL)
        return row->verdict == ROW_CHANGED ? SECTION_CHANGED : SECTION_COUNT;
    if (row->reason == REASON_UNCONFIRMED)
        return SECTION_UNCONFIRMED;
    if (row->verdict == ROW_INCONCLUSIVE && row->reason != REASON_NOISE)
        return SECTION_INCONCLUSIVE;
    bool is_plain_time = measure->unit == UNIT_SECONDS && !measure_is_split(measure) &&
                         measure->traits.kind != KIND_SELF;
    return row->evidence.basis == BASIS_TEST && is_plain_time ? SECTION_STEADY : SECTION_COUNT;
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

/* Where the build may grow, passes only explain. Beside a line or a function they add nothing. */
static bool is_wanted(const Comparison *comparison, Section section)
{
    if (headline_names_source(comparison))
        return section == SECTION_REGRESSED;
    return !comparison->allows_growth || section <= SECTION_MOVED ||
           section == SECTION_INCONCLUSIVE;
}

static Rows rows_of(const Comparison *comparison, Section section)
{
    Rows rows = {0};
    for (int minor = 0; is_wanted(comparison, section) && minor < 2; minor++) {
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
    /* Passes that only explain are no news where the whole build has none. */
    if (comparison->allows_growth && comparison->verdict != VERDICT_IMPROVEMENT)
        return 0;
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

/* A project's developer did not change the passes, so they stand open only for a compiler's. */
static size_t count_open_causes(const Comparison *comparison)
{
    const Causes *causes = &comparison->causes;
    size_t count = 0;
    while (!comparison->difference.is_of_sources && count < causes->count &&
           causes->items[count].percent >= SMALLEST_OPEN_CAUSE)
        count++;
    return count;
}

static void put_small_causes(Layout *layout, const Comparison *comparison)
{
    size_t first = count_open_causes(comparison);
    size_t count = layout_take(layout, TIER_MORE_REGRESSED, comparison->causes.count - first);
    if (!count)
        return;
    buffer_format(&layout->page.text,
                  comparison->difference.is_of_sources ? "The compiler's passes (%zu)"
                                                       : "Smaller causes (%zu)",
                  comparison->causes.count - first);
    page_begin_fold(&layout->page);
    put_cause_table(&layout->page, comparison, first, first + count);
    page_end_fold(&layout->page);
}

static bool is_size_open(const Comparison *comparison)
{
    const Finding *lead = headline_row(comparison);
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        if (finding_is_whole(row) && row->measure->traits.kind == KIND_CODE)
            return row == lead ||
                   (row->verdict == ROW_REGRESSED && !leading_source_cause(comparison, lead));
    }
    return false;
}

static void put_size_table(Layout *layout, const Comparison *comparison, bool is_open)
{
    size_t first = count_time_causes(comparison);
    size_t count =
        is_size_open(comparison) == is_open ? comparison->source_causes.count - first : 0;
    count = layout_take(layout, is_open ? TIER_SOURCES : TIER_BLAME, count);
    if (!count)
        return;
    if (!is_open) {
        buffer_add_string(&layout->page.text, "Where the code grew");
        page_begin_fold(&layout->page);
    }
    put_size_causes(&layout->page, comparison->source_causes.items + first, count);
    if (!is_open)
        page_end_fold(&layout->page);
}

void put_source_tables(Layout *layout, const Comparison *comparison)
{
    const Finding *lead = headline_row(comparison);
    bool leads_by_size = lead && lead->measure->traits.kind == KIND_CODE;
    if (leads_by_size)
        put_size_table(layout, comparison, true);
    put_time_causes(&layout->page, comparison->source_causes.items,
                    layout_take(layout, TIER_SOURCES, count_time_causes(comparison)));
    if (!leads_by_size)
        put_size_table(layout, comparison, true);
    if (comparison->verdict == VERDICT_REGRESSION && layout_room(layout, TIER_CAUSES, 1))
        put_remedy(&layout->page, leading_source_cause(comparison, lead));
}

void put_tables(Layout *layout, const Comparison *comparison)
{
    Page *page = &layout->page;
    Rows whole = {0};
    Rows other_totals = {0};
    Rows rows[SECTION_COUNT];
    sort_whole_rows(comparison, &whole, &other_totals);

    const Exclusions *exclusions = &comparison->exclusions;
    size_t gaps = count_gaps(exclusions);
    put_gaps(layout, exclusions);
    put_exclusions(layout, "warning", comparison->warnings.items, comparison->warnings.count);
    put_whole_table(page, comparison, whole_heading(comparison), whole.items,
                    layout_take(layout, TIER_WHOLE, whole.count));
    if (gaps < exclusions->count)
        put_exclusions(layout, "on one side only", exclusions->items + gaps,
                       exclusions->count - gaps);
    put_cause_table(page, comparison, 0,
                    layout_take(layout, TIER_CAUSES, count_open_causes(comparison)));
    for (Section section = 0; section < SECTION_COUNT; section++) {
        rows[section] = rows_of(comparison, section);
        put_open_rows(layout, comparison, section, &rows[section]);
    }
    put_size_table(layout, comparison, false);
    put_small_causes(layout, comparison);
    put_blame(layout, comparison);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        put_folded_rows(layout, comparison, section, &rows[section]);
        free(rows[section].items);
    }
    put_other_totals(layout, comparison, &other_totals);
    free(whole.items);
    free(other_totals.items);
}
