#include "write/acceptance.h"

#include "judge/accept.h"
#include "model/human.h"

static void add_ceiling(Page *page, const Acceptance *acceptance, CostKind kind)
{
    const Ceiling *ceiling = &acceptance->ceilings[kind];
    Buffer *text = &page->text;
    buffer_add_string(text, text->length ? " " : "");
    if (ceiling->author)
        page_add_name(page, ceiling->author);
    else
        buffer_add_string(text, "A " TRAILER_KEY " line");
    buffer_format(text, " accepted %s up to +%s%%", cost_names[kind].words,
                  amount_format(ceiling->percent).text);
    if (ceiling->commit) {
        buffer_add_string(text, " in commit ");
        page_add_name(page, ceiling->commit);
    }
    if (acceptance->excess[kind] > 0) {
        buffer_add_string(text, ", but the rise is ");
        human_percent(text, acceptance->excess[kind]);
    }
    buffer_add_char(text, '.');
}

void acceptance_put_ceilings(Page *page, const Report *report)
{
    const Acceptance *acceptance = report->acceptance;
    for (CostKind kind = 0; acceptance && kind < COST_KIND_COUNT; kind++)
        if (acceptance->ceilings[kind].is_given)
            add_ceiling(page, acceptance, kind);
    if (!page->text.length)
        return;
    if (acceptance && acceptance->lacks_work)
        buffer_add_string(&page->text, " No cost is accepted while work fails or is missing.");
    page_paragraph(page);
}

void acceptance_put_offer(Page *page, const Report *report)
{
    const Acceptance *acceptance = report->acceptance;
    if (!acceptance || acceptance->is_refused || report_gated_verdict(report) < acceptance->failing)
        return;
    buffer_add_string(&page->text, "If this cost is intended, add this line to the message of any "
                                   "commit in the change. It leaves room for noise.");
    page_paragraph(page);
    buffer_add_string(&page->text, "    " TRAILER_KEY);
    char separator = ':';
    for (CostKind kind = 0; kind < COST_KIND_COUNT; kind++) {
        if (!acceptance->offer[kind].is_given)
            continue;
        buffer_format(&page->text, "%c %s +%s%%", separator, cost_names[kind].name,
                      amount_format(acceptance->offer[kind].percent).text);
        separator = ',';
    }
    page_paragraph(page);
}
