#include "write/coverage.h"

#include "model/human.h"

static void add_seconds(Page *page, Amount seconds, const char *after)
{
    size_t start = page->text.length;
    human_amount(&page->text, seconds, UNIT_SECONDS);
    page_keep_together(page, start);
    buffer_add_string(&page->text, after);
}

void coverage_add_rise(Page *page, const Unseen *unseen)
{
    buffer_add_string(&page->text, "CPU time outside the measured compiles rose from ");
    add_seconds(page, unseen->accounts[OLD].unseen, " to ");
    add_seconds(page, unseen->accounts[NEW].unseen, unseen->cause ? ", mostly in " : "");
    if (unseen->cause)
        page_add_name(page, unseen->cause);
}

void coverage_put(Page *page, const Unseen *unseen)
{
    if (!unseen->matters)
        return;
    const Account *accounts = unseen->accounts;
    Side side = accounts[NEW].cpu > 0 ? NEW : OLD;
    const Account *account = &accounts[side];
    buffer_add_string(&page->text, "The tables cover the measured part only: ");
    add_seconds(page, account->cpu - account->unseen, " of the ");
    buffer_format(&page->text, "%s build's ", side_names[side]);
    add_seconds(page, account->cpu, " of CPU time. The rest took ");
    add_seconds(page, account->unseen, "");
    for (size_t i = 0; i < account_leading_programs(account); i++) {
        buffer_add_string(&page->text, i ? " and " : ", mostly in ");
        page_add_name(page, account->programs[i].name);
    }
    if (side == NEW && accounts[OLD].cpu > 0) {
        buffer_add_string(&page->text, ", against ");
        add_seconds(page, accounts[OLD].unseen, " in the old build");
    }
    buffer_add_char(&page->text, '.');
    page_paragraph(page);
}
