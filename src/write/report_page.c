/* A comparison for people: the pull-request comment, and the same as plain text. */
#include <ctype.h>
#include <stdlib.h>

#include "write/acceptance.h"
#include "write/coverage.h"
#include "write/headline.h"
#include "write/path_change.h"
#include "write/report.h"
#include "write/report_method.h"
#include "write/report_sections.h"

enum {
    LONGEST_NAME = 200,
    /* For the marker that stats-post appends. */
    SPARE_BYTES = 256,
};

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

static void put_preamble(Page *page, const Report *report, const Comparison *comparison)
{
    path_change_put(page, &comparison->path);
    put_method(page, comparison, &report->thresholds);
    put_advice(page, comparison, &report->thresholds);
    coverage_put(page, &comparison->unseen);
}

static void put_single(Layout *layout, const Report *report)
{
    Page *page = &layout->page;
    const Comparison *comparison = report->comparisons;
    put_links(layout, report);
    put_source_tables(layout, comparison);
    if (layout_take(layout, TIER_METHOD, 1)) {
        if (comparison->label) {
            page_add_name(page, comparison->label);
            buffer_add_string(&page->text, " · ");
        }
        put_preamble(page, report, comparison);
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
    put_source_tables(layout, comparison);
    if (is_shown)
        put_preamble(page, report, comparison);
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
    if (layout_room(&layout, TIER_CONTENTS, 1))
        acceptance_put_ceilings(&layout.page, report);
    (report->count > 1 ? put_parts : put_single)(&layout, report);
    if (layout_room(&layout, TIER_METHOD, 1))
        acceptance_put_offer(&layout.page, report);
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
    size_t room = report->max_bytes > SPARE_BYTES ? report->max_bytes - SPARE_BYTES : 0;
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
