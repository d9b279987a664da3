#include "write/report_sources.h"

#include <inttypes.h>
#include <math.h>

#include "base/path.h"
#include "model/human.h"

/* In per cent of a rise: a part that is worth the first line, and one that is as good as all. */
#define LEADING 25
#define NEARLY_ALL 75
enum { LONGEST_BRIEF_NAME = 60, MOST_PAYERS = 2 };

static void say(Page *page, const char *words)
{
    buffer_add_string(&page->text, words);
}

/* The part of the rise that the edits have together. They come first. */
static double percent_of_edits(const SourceCause *causes, size_t count)
{
    double percent = 0;
    for (size_t i = 0; i < count && cause_is_edit(causes[i].kind); i++)
        percent += causes[i].percent;
    return percent;
}

/* An edit says what to change, so it leads unless some work is more than all the edits. */
const SourceCause *leading_source_cause(const Comparison *comparison, const Finding *row)
{
    if (!row || !finding_is_whole(row))
        return NULL;
    bool is_size = row->measure->traits.kind == KIND_CODE;
    if (!is_size && row != findings_lead(&comparison->findings))
        return NULL;
    const SourceCauses *causes = &comparison->source_causes;
    double edits = percent_of_edits(causes->items, causes->count);
    const SourceCause *lead = NULL;
    for (size_t i = 0; i < causes->count; i++) {
        const SourceCause *cause = &causes->items[i];
        if (cause_is_of_size(cause->kind) == is_size && cause->percent >= LEADING &&
            (!lead || (cause_is_edit(lead->kind) && round(cause->percent) > round(edits))))
            lead = cause;
    }
    return lead;
}

size_t count_time_causes(const Comparison *comparison)
{
    const SourceCauses *causes = &comparison->source_causes;
    size_t count = 0;
    while (count < causes->count && !cause_is_of_size(causes->items[count].kind))
        count++;
    return count;
}

static void add_place(Page *page, const SourceCause *cause, bool is_brief)
{
    Buffer place = {0};
    buffer_add_string(&place, is_brief ? path_base_name(cause->path) : cause->path);
    if (cause->line)
        buffer_format(&place, ":%u", cause->line);
    page_add_name(page, place.bytes);
    buffer_release(&place);
}

static void add_amount(Page *page, double value, Unit unit)
{
    size_t start = page->text.length;
    human_amount(&page->text, (Amount)roundl((long double)value * (long double)AMOUNT_ONE), unit);
    page_keep_together(page, start);
}

static void add_copies(Page *page, const int64_t copies[SIDE_COUNT])
{
    if (copies[NEW] < 2 || copies[NEW] <= copies[OLD])
        say(page, copies[OLD] ? " grew" : " is new");
    else if (copies[OLD])
        buffer_format(&page->text, " went from %" PRId64 " to %" PRId64 " copies", copies[OLD],
                      copies[NEW]);
    else
        buffer_format(&page->text, " now has %" PRId64 " copies", copies[NEW]);
}

static void add_edit(Page *page, const SourceCause *cause, bool is_brief)
{
    add_place(page, cause, is_brief);
    if (cause->kind == CAUSE_INCLUDE) {
        if (cause->other_lines)
            buffer_format(&page->text, " and %zu other line%s", cause->other_lines,
                          text_plural(cause->other_lines));
        say(page, cause->other_lines ? " now include " : " now includes ");
        page_add_name(page, cause->name);
    } else {
        say(page, " grew by ");
        add_amount(page, (double)(cause->counts[NEW] - cause->counts[OLD]), UNIT_BYTES);
    }
}

static void add_type_check(Page *page, const SourceCause *cause, bool is_brief)
{
    add_place(page, cause, is_brief);
    if (cause->name) {
        say(page, ", in ");
        page_add_name(page, cause->name);
        say(page, ",");
    }
    say(page, " is slow to type-check");
}

static void add_cause(Page *page, const SourceCause *cause, bool is_brief)
{
    static const char *const openings[CAUSE_KIND_COUNT] = {
        [CAUSE_TEMPLATE] = "compiling instances of ",
        [CAUSE_FUNCTION] = "generating code for ",
        [CAUSE_SCOPE] = "the members of ",
        [CAUSE_SECTION] = "the section ",
    };
    size_t longest = page->longest_name;
    page->longest_name = longest ? LONGEST_BRIEF_NAME : 0;
    if (cause_is_edit(cause->kind)) {
        add_edit(page, cause, is_brief);
    } else if (cause->kind == CAUSE_TYPE_CHECK) {
        add_type_check(page, cause, is_brief);
    } else {
        say(page, openings[cause->kind] ? openings[cause->kind] : "");
        page_add_name(page, cause->name);
    }
    if (cause->kind == CAUSE_COPIES || cause->kind == CAUSE_SYMBOL)
        add_copies(page, cause->counts);
    else if (cause_is_of_size(cause->kind) && is_brief)
        say(page, " grew");
    page->longest_name = longest;
}

static const char *payers_noun(const SourceCause *cause)
{
    return cause->are_modules ? "modules" : "files";
}

void words_for_leading_cause(Page *page, const SourceCause *cause)
{
    add_cause(page, cause, true);
    if (cause->payer_count > 1) {
        buffer_format(&page->text, ", in %zu %s", cause->payer_count, payers_noun(cause));
    } else if (cause->payer_count && cause->kind != CAUSE_TYPE_CHECK &&
               string_order(cause->payers->name, cause->path) != 0) {
        say(page, ", in ");
        page_add_name(page, cause->payers->name);
    }
    if (round(cause->percent) < NEARLY_ALL)
        buffer_format(&page->text, " (%.0f%% of the rise)", cause->percent);
}

static void put_columns(Page *page, const char *first, const char *last)
{
    const char *const headings[] = {first, "adds", "of the rise", last};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        say(page, headings[i]);
        page_column(page, i == 1 || i == 2);
    }
}

static void put_figures(Page *page, const SourceCause *cause, Unit unit)
{
    add_cause(page, cause, false);
    page_cell(page);
    say(page, cause->is_estimate ? "about " : "");
    add_amount(page, cause->rise, unit);
    page_keep_together(page, 0);
    page_cell(page);
    buffer_format(&page->text, "%.0f%%", cause->percent);
    page_cell(page);
}

static void put_payers(Page *page, const SourceCause *cause)
{
    for (size_t i = 0; i < cause->payer_count && i < MOST_PAYERS; i++) {
        say(page, i ? ", " : "");
        page_add_name(page, cause->payers[i].name);
    }
    if (cause->payer_count > MOST_PAYERS)
        buffer_format(&page->text, " and %zu more", cause->payer_count - MOST_PAYERS);
    page_cell(page);
}

/* Whether the rows above hold it. They must, where there is no room for it beside them. */
static bool is_part(const SourceCause *causes, const SourceCause *cause)
{
    if (cause_is_edit(cause->kind) || cause == causes)
        return false;
    return percent_of_edits(causes, (size_t)(cause - causes)) + cause->percent > 100 ||
           (causes->kind == CAUSE_TEMPLATE && cause->kind == CAUSE_FUNCTION &&
            family_is_of_template(cause->name));
}

void put_time_causes(Page *page, const SourceCause *causes, size_t count)
{
    put_columns(page, "cause", "paid by");
    for (const SourceCause *cause = causes; cause < causes + count; cause++) {
        say(page, is_part(causes, cause) ? "of which, " : "");
        put_figures(page, cause, UNIT_SECONDS);
        put_payers(page, cause);
    }
    page_end_table_if_any(page);
}

void put_size_causes(Page *page, const SourceCause *causes, size_t count)
{
    const SourceCause *cause = causes;
    put_columns(page, "code size", "mostly in");
    for (; cause < causes + count && cause->kind != CAUSE_SECTION; cause++) {
        put_figures(page, cause, UNIT_BYTES);
        page_add_name(page, path_base_name(cause->path));
        page_cell(page);
    }
    page_end_table_if_any(page);
    for (; cause < causes + count; cause++) {
        say(page, page->text.length ? ", " : "The sections that grew: ");
        page_add_name(page, cause->name);
        say(page, " by ");
        add_amount(page, cause->rise, UNIT_BYTES);
    }
    if (page->text.length) {
        say(page, ".");
        page_paragraph(page);
    }
}

static const char *remedy_for(const SourceCause *cause)
{
    bool is_shared = cause->payer_count > 1 && !cause->other_lines;
    if (cause->kind == CAUSE_INCLUDE && is_shared)
        return "Try including it only in the source files that use it.";
    if (cause->kind == CAUSE_HEADER && is_shared)
        return "Try moving the new code into a source file, or a header that fewer files read.";
    if (cause->kind == CAUSE_TYPE_CHECK)
        return "Try splitting the expression, or writing out its types.";
    if ((cause->kind == CAUSE_COPIES || cause->kind == CAUSE_SYMBOL) && cause->counts[NEW] > 2)
        return "Try moving the code that its copies share into a function that is not generic.";
    return NULL;
}

void put_remedy(Page *page, const SourceCause *cause)
{
    const char *remedy = cause ? remedy_for(cause) : NULL;
    if (!remedy)
        return;
    say(page, remedy);
    page_paragraph(page);
}
