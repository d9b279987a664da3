#include "write/row_words.h"

#include <math.h>

#include "model/human.h"

void words_for_measure(Page *page, const Measure *measure, bool in_words)
{
    const char *label = catalogue_metric_label(measure->metric);
    if (in_words && measure->traits.headline)
        buffer_add_string(&page->text, measure->traits.headline);
    else if (label)
        buffer_add_string(&page->text, in_words ? label : measure->metric);
    else
        page_add_name(page, measure->metric);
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
            page_add_name(page, name);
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
