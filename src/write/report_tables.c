#include "write/report_tables.h"

#include <math.h>

#include "base/demangle.h"
#include "model/human.h"
#include "write/headline.h"
#include "write/row_words.h"

/* A pull request is 820 pixels wide, and a browser breaks no word. Beside the figures that leaves
 * room for so many characters of names; a column of figures takes the room of the second. */
enum { LONGEST_BRIEF_NAME = 44, ROOM_FOR_NAMES = 44, ROOM_OF_COLUMN = 12 };
/* In per cent. */
#define SMALLEST_BRIEF_SHARE 10.0
#define SMALLEST_LEADING_SHARE 25.0

static void put_column(Page *page, const char *heading, bool is_right_aligned)
{
    buffer_add_string(&page->text, heading);
    page_column(page, is_right_aligned);
}

static void put_words(Page *page, const char *words)
{
    buffer_add_string(&page->text, words);
    page_cell(page);
}

static void put_name(Page *page, const char *name)
{
    page_add_name(page, name ? name : "");
    page_cell(page);
}

static void put_reason(Page *page, const Exclusion *exclusion)
{
    buffer_add_string(&page->text, exclusion->reason);
    if (exclusion->detail) {
        buffer_add_string(&page->text, ": ");
        page_add_name(page, exclusion->detail);
    }
    if (exclusion->cost_measure) {
        buffer_add_string(&page->text, " (");
        words_for_measure(page, exclusion->cost_measure, true);
        buffer_add_char(&page->text, ' ');
        size_t start = page->text.length;
        human_amount(&page->text, exclusion->cost, exclusion->cost_measure->unit);
        page_keep_together(page, start);
        buffer_add_char(&page->text, ')');
    }
    put_words(page, exclusion->is_new_failure && page->is_markdown ? " :no_entry:" : "");
}

void put_exclusion_table(Page *page, const char *heading, const Exclusion *exclusions, size_t count)
{
    bool has_places = false;
    for (size_t i = 0; i < count; i++)
        has_places |= exclusions[i].module || exclusions[i].file;
    if (has_places) {
        put_column(page, "module", false);
        put_column(page, "file", false);
    }
    put_column(page, heading, false);
    for (size_t i = 0; i < count; i++) {
        if (has_places) {
            put_name(page, exclusions[i].module);
            put_name(page, exclusions[i].file);
        }
        put_reason(page, &exclusions[i]);
    }
    page_end_table_if_any(page);
}

/* Rounds percentages, the largest first, so that they stay in order and add up to 100 with what
 * is left, which is the result. Those that lose most by rounding down get a point back. */
static int round_shares(double *percents, size_t count)
{
    double remainders[MOST_SHARES + MOST_CAUSES];
    double exact = 0;
    int sum = 0;
    for (size_t i = 0; i < count; i++) {
        exact += percents[i];
        remainders[i] = modf(percents[i], &percents[i]);
        sum += (int)percents[i];
    }
    for (; count && sum < round(exact); sum++) {
        size_t most = 0;
        for (size_t i = 1; i < count; i++)
            most = remainders[i] > remainders[most] ? i : most;
        remainders[most] = -1;
        percents[most]++;
    }
    return 100 - sum;
}

static void add_percent(Page *page, double percent)
{
    buffer_format(&page->text, percent < 1 ? "under 1%%" : "%.0f%%", percent);
}

static void add_shares(Page *page, const Shares *shares, size_t most, double smallest)
{
    double percents[MOST_SHARES];
    size_t count = 0;
    for (; count < shares->count && count < most && shares->items[count].name &&
           (!count || shares->items[count].percent >= smallest);
         count++)
        percents[count] = shares->items[count].percent;
    int rest = round_shares(percents, count);
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&page->text, i ? ", " : "");
        page_add_name(page, shares->items[i].name);
        buffer_add_char(&page->text, ' ');
        add_percent(page, percents[i]);
    }
    if (count && rest)
        buffer_format(&page->text, ", others %d%%", rest);
}

/* Files where they have the most, and otherwise modules, as in Swift. NULL for just one place. */
static const Shares *places_of(const Comparison *comparison, const Finding *row)
{
    if (!row->blame || comparison->units < 2)
        return NULL;
    const Shares *files = &row->blame->by[BLAME_FILES];
    const Shares *modules = &row->blame->by[BLAME_MODULES];
    bool is_by_file = files->count && (string_order(comparison->unit_noun, "files") == 0 ||
                                       files->items->percent >= SMALLEST_BRIEF_SHARE);
    return is_by_file ? files : modules->count ? modules : NULL;
}

static const Shares *entities_of(const Finding *row)
{
    const Shares *entities = row->blame ? &row->blame->by[BLAME_ENTITIES] : NULL;
    return entities && entities->count && entities->items->percent >= SMALLEST_LEADING_SHARE
               ? entities
               : NULL;
}

static void add_brief_blame(Page *page, const Comparison *comparison, const Finding *row)
{
    const Shares *places = places_of(comparison, row);
    const Shares *entities = entities_of(row);
    const char *through = row->blame ? row->blame->through : NULL;
    size_t longest = page->longest_name;
    page->longest_name = LONGEST_BRIEF_NAME;
    if (places && places->items->percent < SMALLEST_LEADING_SHARE)
        buffer_add_string(&page->text, "spread out");
    else if (places)
        add_shares(page, places, 2, SMALLEST_BRIEF_SHARE);
    if (places && (entities || through))
        buffer_add_string(&page->text, page->is_markdown ? "<br>" : "; ");
    if (through) {
        buffer_add_string(&page->text, "through ");
        page_add_name(page, through);
    } else if (entities) {
        add_shares(page, entities, 2, SMALLEST_BRIEF_SHARE);
    }
    page->longest_name = longest;
}

/* The columns that only some rows need. */
typedef struct {
    bool relative, blame;
    /* The longest words of the rows' own names, and of those that they blame. */
    size_t name_width, blame_width;
} Extras;

static size_t longest_word(const char *name, size_t known)
{
    for (size_t length; name && *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, " -");
        known = length > known ? length : known;
    }
    return known;
}

static bool has_brief_blame(const Comparison *comparison, const Finding *row)
{
    return row->blame && (places_of(comparison, row) || entities_of(row) || row->blame->through) &&
           !headline_names_source(comparison);
}

static void note_extras(Extras *extras, const Comparison *comparison, const Finding *row)
{
    const Shares *lists[] = {places_of(comparison, row), entities_of(row)};
    extras->relative |= row_is_told_relatively(row);
    extras->blame |= has_brief_blame(comparison, row);
    extras->name_width = longest_word(row->names[KEY_PASS], extras->name_width);
    extras->blame_width =
        longest_word(row->blame ? row->blame->through : NULL, extras->blame_width);
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; lists[list] && i < lists[list]->count && i < 2; i++)
            extras->blame_width = longest_word(lists[list]->items[i].name, extras->blame_width);
}

/* Where its column would not fit, the blame goes under the pass. */
static bool stacks_blame(const Page *page, Extras *extras)
{
    size_t width =
        extras->name_width + extras->blame_width + (size_t)extras->relative * ROOM_OF_COLUMN;
    bool stacks =
        page->is_markdown && extras->blame && extras->name_width && width > ROOM_FOR_NAMES;
    extras->blame &= !stacks;
    return stacks;
}

static void put_pass(Page *page, const Comparison *comparison, const Finding *row, bool stacks)
{
    words_for_pass(page, row->names[KEY_PASS] ? row->names[KEY_PASS] : "");
    if (stacks && has_brief_blame(comparison, row)) {
        buffer_add_string(&page->text, "<br>");
        add_brief_blame(page, comparison, row);
    }
    page_cell(page);
}

static void put_brief_blame(Page *page, const Comparison *comparison, const Finding *row)
{
    add_brief_blame(page, comparison, row);
    page_cell(page);
}

static Extras extras_of(const Comparison *comparison, const Finding *const *rows, size_t count)
{
    Extras extras = {0};
    for (size_t i = 0; i < count; i++)
        note_extras(&extras, comparison, rows[i]);
    return extras;
}

static void put_figure_columns(Page *page, const char *metric, Extras extras)
{
    put_column(page, metric, false);
    put_column(page, "old", true);
    put_column(page, "new", true);
    put_column(page, "change", true);
    if (extras.relative)
        put_column(page, "against other passes", true);
}

static void put_change(Page *page, const Finding *row, bool is_relative, bool is_judged)
{
    bool is_bold = is_judged && row->verdict <= ROW_SUSPECT;
    if (is_bold)
        page_add_bold_mark(page);
    if (is_relative)
        human_percent(&page->text, row->evidence.relative.percent);
    else
        words_for_change(page, row);
    if (is_bold)
        page_add_bold_mark(page);
    /* A line may break before the margin. */
    size_t start = page->text.length + 1;
    if (is_judged)
        words_for_margin(page, is_relative ? &row->evidence.relative : &row->evidence.change);
    if (page->text.length > start)
        page_keep_together(page, start);
    page_cell(page);
}

/* Leaves the metric's cell to be ended here, so that the caller can add to it first. */
static void put_figures(Page *page, const Finding *row, Extras extras)
{
    page_cell(page);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        human_amount(&page->text, row->values[side], row->measure->unit);
        page_keep_together(page, 0);
        page_cell(page);
    }
    bool is_relative = extras.relative && row->evidence.relative.is_known &&
                       row->evidence.shows != SHOWS_CHANGE_WITH_WHOLE;
    put_change(page, row, false, !is_relative);
    if (is_relative)
        put_change(page, row, true, true);
    else if (extras.relative)
        page_cell(page);
}

static const char *verdict_mark(const Page *page, const Finding *row)
{
    static const char *const emoji[] = {
        [ROW_REGRESSED] = ":no_entry:", [ROW_IMPROVED] = ":white_check_mark:"};
    if (row->is_accepted)
        return "accepted";
    if (row->verdict <= ROW_IMPROVED && page->is_markdown)
        return emoji[row->verdict];
    if (row->reason == REASON_PRICE)
        return "the price";
    if (row->reason == REASON_UNCONFIRMED)
        return "unconfirmed";
    return row->verdict <= ROW_INCONCLUSIVE ? row_verdict_names[row->verdict] : "";
}

void put_whole_table(Page *page, const Comparison *comparison, const char *heading,
                     const Finding *const *rows, size_t count)
{
    Extras extras = extras_of(comparison, rows, count);
    put_figure_columns(page, heading, extras);
    put_column(page, "", false);
    if (extras.blame)
        put_column(page, "mostly in", false);
    for (size_t i = 0; i < count; i++) {
        words_for_metric(page, comparison, rows[i]);
        put_figures(page, rows[i], extras);
        put_words(page, verdict_mark(page, rows[i]));
        if (extras.blame)
            put_brief_blame(page, comparison, rows[i]);
    }
    page_end_table_if_any(page);
}

void put_finding_table(Page *page, const Comparison *comparison, const Finding *const *rows,
                       size_t count)
{
    const Keys *keys = &comparison->keys;
    Extras extras = extras_of(comparison, rows, count);
    bool stacks = stacks_blame(page, &extras);
    for (size_t key = 0; key < keys->count; key++)
        put_column(page, key_names[keys->items[key]], false);
    put_figure_columns(page, "metric", extras);
    if (extras.blame)
        put_column(page, "mostly in", false);
    for (size_t i = 0; i < count; i++) {
        for (size_t key = 0; key < keys->count; key++) {
            const char *name = rows[i]->names[keys->items[key]];
            if (keys->items[key] == KEY_PASS)
                put_pass(page, comparison, rows[i], stacks);
            else
                put_name(page, name && keys->items[key] == KEY_ENTITY ? demangle(&page->arena, name)
                                                                      : name);
        }
        words_for_metric(page, comparison, rows[i]);
        put_figures(page, rows[i], extras);
        if (extras.blame)
            put_brief_blame(page, comparison, rows[i]);
    }
    page_end_table_if_any(page);
}

static void put_rest_of_increase(Page *page, Extras extras, int rest)
{
    enum { FIGURE_COLUMNS = 4 };
    put_words(page, "all else");
    for (int i = 0; i < FIGURE_COLUMNS + extras.relative; i++)
        page_cell(page);
    buffer_format(&page->text, "%d%%", rest);
    page_cell(page);
    if (extras.blame)
        page_cell(page);
}

void put_cause_table(Page *page, const Comparison *comparison, size_t first, size_t end)
{
    if (first == end)
        return;
    const Cause *causes = comparison->causes.items + first;
    size_t count = end - first;
    Extras extras = {0};
    double percents[MOST_CAUSES];
    for (size_t i = 0; i < count; i++) {
        note_extras(&extras, comparison, &causes[i].row);
        percents[i] = causes[i].percent;
    }
    int rest = round_shares(percents, count);
    bool stacks = stacks_blame(page, &extras);
    put_column(page, causes->row.verdict == ROW_SUSPECT ? "suspect" : "cause", false);
    put_figure_columns(page, "metric", extras);
    put_column(page, "of the increase", true);
    if (extras.blame)
        put_column(page, "mostly in", false);
    for (size_t i = 0; i < count; i++) {
        put_pass(page, comparison, &causes[i].row, stacks);
        words_for_metric(page, comparison, &causes[i].row);
        put_figures(page, &causes[i].row, extras);
        add_percent(page, percents[i]);
        page_cell(page);
        if (extras.blame)
            put_brief_blame(page, comparison, &causes[i].row);
    }
    if (rest && !first)
        put_rest_of_increase(page, extras, rest);
    page_end_table_if_any(page);
}

/* The brief table has room for two files, and for two entities if they are large. */
static bool is_telling(const Finding *row, BlameKind kind)
{
    return row->blame && row->blame->by[kind].count > (kind == BLAME_FILES ? 2U : 1U);
}

bool causes_have_blame(const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->causes.count; i++)
        for (BlameKind kind = 0; kind < BLAME_COUNT; kind++)
            if (is_telling(&comparison->causes.items[i].row, kind))
                return !comparison->allows_growth;
    return false;
}

void put_blame_table(Page *page, const Comparison *comparison, size_t count)
{
    static const char *const kinds[BLAME_COUNT] = {
        [BLAME_MODULES] = "module", [BLAME_FILES] = "file", [BLAME_ENTITIES] = "entity"};
    put_column(page, "cause", false);
    put_column(page, "by", false);
    put_column(page, "shares of its increase", false);
    for (size_t i = 0; i < count; i++) {
        const Finding *row = &comparison->causes.items[i].row;
        for (BlameKind kind = 0; kind < BLAME_COUNT; kind++) {
            if (!is_telling(row, kind))
                continue;
            put_pass(page, comparison, row, false);
            put_words(page, kinds[kind]);
            add_shares(page, &row->blame->by[kind], MOST_SHARES, 1);
            page_cell(page);
        }
    }
    page_end_table_if_any(page);
}
