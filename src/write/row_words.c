#include "write/row_words.h"

#include <math.h>

#include "model/human.h"

void words_for_measure(Page *page, const Measure *measure, bool in_words)
{
    const char *label = catalogue_metric_label(measure->metric);
    if (in_words && measure->traits.headline)
        buffer_add_string(&page->text, measure->traits.headline);
    else if (label)
        buffer_add_string(&page->text,
                          in_words || measure->unit == UNIT_BYTES ? label : measure->metric);
    else
        page_add_name(page, measure->metric);
}

void words_for_pass(Page *page, const char *pass)
{
    Buffer plain = {0};
    for (; *pass; pass++)
        if (!string_starts_with(pass, "\\/"))
            buffer_add_char(&plain, *pass);
    page_add_name(page, buffer_string(&plain));
    buffer_release(&plain);
}

void words_for_flags(Page *page, const Flags flags[SIDE_COUNT], size_t most)
{
    static const Side sides[] = {NEW, OLD};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const Flags *own = &flags[sides[i]];
        if (own->count)
            buffer_add_string(&page->text, sides[i] == NEW    ? "with "
                                           : flags[NEW].count ? " in place of "
                                                              : "without ");
        for (size_t k = 0; k < own->count && k < most; k++) {
            buffer_add_string(&page->text, k ? " " : "");
            page_add_name(page, own->items[k]);
        }
        if (own->count > most)
            buffer_format(&page->text, " and %zu more", own->count - most);
    }
}

/* A compiler's counter may go by the same words as one of the wrapper's metrics. */
static bool has_namesake(const Comparison *comparison, const Finding *row)
{
    const char *words = row->measure->traits.headline;
    const Findings *rows = &comparison->findings;
    for (size_t i = 0; words && i < rows->count && finding_is_whole(&rows->items[i]); i++)
        if (string_order(catalogue_metric_label(rows->items[i].measure->metric), words) == 0)
            return true;
    return false;
}

void words_for_metric(Page *page, const Comparison *comparison, const Finding *finding)
{
    words_for_measure(page, finding->measure, finding->scope <= SCOPE_UNEDITED);
    if (has_namesake(comparison, finding))
        buffer_add_string(&page->text, " by the compiler's count");
    /* The heading may call CPU time the compile time. */
    const Finding *lead = findings_lead(&comparison->findings);
    if (finding_is_whole(finding) && finding->measure->traits.kind == KIND_TIME && lead &&
        lead->measure->traits.kind == KIND_CPU)
        buffer_add_string(&page->text, " by the compiler's clock");
    if (finding->scope == SCOPE_UNEDITED)
        buffer_add_string(&page->text, " of " UNEDITED_REMARK);
    if (finding->omits_doubtful)
        buffer_add_string(&page->text, " of the work that both sides did");
}

void words_for_change(Page *page, const Finding *finding)
{
    long double percent;
    if (finding->values[OLD] == AMOUNT_ABSENT || finding->values[NEW] == AMOUNT_ABSENT)
        buffer_add_string(&page->text,
                          finding->values[OLD] == AMOUNT_ABSENT ? "only in new" : "only in old");
    else if (!finding_delta(finding))
        buffer_add_string(&page->text, finding->evidence.change.is_known ? "0%" : "none");
    else if (finding_percent(finding, &percent))
        human_percent(&page->text, percent);
    else
        buffer_add_string(&page->text, "from 0");
}

void words_for_rough(Buffer *out, double value, bool has_sign)
{
    double size = fabs(value);
    int decimals = size >= 9.95 ? 0 : size >= 0.095 ? 1 : 2;
    if (size < 0.005)
        buffer_add_string(out, has_sign ? "0" : "0.01");
    else
        buffer_format(out, has_sign ? "%+.*f" : "%.*f", decimals, value);
}

void words_for_margin(Page *page, const Interval *interval)
{
    double below = interval->percent - interval->low;
    double above = interval->high - interval->percent;
    if (!interval->is_known)
        return;
    if (fabs(above - below) <= fmax(above, below) / 8) {
        buffer_add_string(&page->text, " ± ");
        words_for_rough(&page->text, fmax(above, below), false);
        return;
    }
    buffer_add_string(&page->text, " (");
    words_for_rough(&page->text, interval->low, true);
    buffer_add_string(&page->text, " to ");
    words_for_rough(&page->text, interval->high, true);
    buffer_add_char(&page->text, ')');
}

bool row_is_told_relatively(const Finding *row)
{
    const Evidence *evidence = &row->evidence;
    bool is_plain =
        evidence->relative.percent > 0 ? evidence->change.low > 0 : evidence->change.high < 0;
    return evidence->relative.is_known && (evidence->shows == SHOWS_RELATIVE_CHANGE ||
                                           (evidence->shows == SHOWS_HINT && !is_plain));
}

void words_for_row(Page *page, const Comparison *comparison, const Finding *row)
{
    for (size_t i = 0; !finding_is_whole(row) && i < comparison->keys.count; i++) {
        const char *name = row->names[comparison->keys.items[i]];
        if (name) {
            (comparison->keys.items[i] == KEY_PASS ? words_for_pass : page_add_name)(page, name);
            buffer_add_char(&page->text, ' ');
        }
    }
    words_for_metric(page, comparison, row);
    buffer_add_char(&page->text, ' ');
    if (row_is_told_relatively(row)) {
        human_percent(&page->text, row->evidence.relative.percent);
        buffer_add_string(&page->text, " against other passes");
    } else {
        words_for_change(page, row);
    }
}

const char *words_for_reason(Reason reason)
{
    static const char *const words[REASON_COUNT] = {
        [REASON_NOISE] = "may be noise",
        [REASON_UNCONFIRMED] = "is unconfirmed",
        [REASON_MISSING_WORK] = "may be missing work",
        [REASON_UNKNOWN_WORK] = "may be less work, which a summary or baseline cannot show",
        [REASON_RACE] = "may come from a race between jobs",
        [REASON_SCALED] = "was scaled up from a sliver of the run",
        [REASON_WALL_CLOCK] = "does not show in CPU time",
        [REASON_GRANULARITY] = "may be events too short to be recorded",
    };
    return words[reason];
}
