#include "history/drift.h"

#include <stdlib.h>

#include "history/commits.h"
#include "history/entry.h"
#include "write/page.h"

enum { LONGEST_NAME = 80 };

/* The last release that has a level against `last`, or else the oldest commit that has one. */
static size_t choose_anchor(const Level *levels, size_t last, const Commits *commits)
{
    size_t anchor = last;
    for (size_t i = last; i-- > 0 && (anchor == last || !commits->items[anchor].release);)
        anchor = levels[i].is_known ? i : anchor;
    return anchor;
}

static void put_drift(Page *page, const Config *config, const Commits *commits, size_t anchor,
                      size_t last, const Level *backward)
{
    const Commit *start = &commits->items[anchor];
    size_t unmeasured = commits->count - 1 - last;
    Change changes[COST_COUNT];
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        changes[cost] = change_add((Change){0}, backward->changes[cost], -1);
    buffer_add_string(&page->text, *config->name ? "Drift of " : "Drift");
    page_add_name(page, config->name);
    buffer_format(&page->text, " before this change, over %zu commit%s since ", last - anchor,
                  text_plural(last - anchor));
    page_add_name(page, start->release ? start->release : start->short_name);
    buffer_add_string(&page->text, ": ");
    changes_describe(&page->text, changes, ALL_COSTS);
    buffer_add_char(&page->text, '.');
    if (unmeasured)
        buffer_format(&page->text, " The history ends %zu commit%s before the base.", unmeasured,
                      text_plural(unmeasured));
    page_paragraph(page);
}

static void put_no_drift(Page *page, const Config *config, const Commit *release)
{
    buffer_add_string(&page->text, *config->name ? "The history of " : "The history");
    page_add_name(page, config->name);
    buffer_add_string(&page->text, " ends at the release ");
    page_add_name(page, release->release);
    buffer_add_string(&page->text, ", so there is no drift yet.");
    page_paragraph(page);
}

static void put_config(Page *page, const Config *config, const Chronicle *chronicle,
                       const Commits *commits)
{
    size_t last = chronicle->count - 1;
    while (last && !chronicle->standings[last].is_measured)
        last--;
    Level *levels = chronicle_levels(chronicle, last);
    size_t anchor = choose_anchor(levels, last, commits);
    if (anchor < last && commits->items[last].release)
        put_no_drift(page, config, &commits->items[last]);
    else if (anchor < last)
        put_drift(page, config, commits, anchor, last, &levels[anchor]);
    free(levels);
}

static const char *describe(const Request *request, const Bench *bench, const Notes *notes,
                            const Commits *commits)
{
    char *text = NULL;
    size_t size = 0;
    Page page = {.out = memory_check(open_memstream(&text, &size)),
                 .is_markdown = true,
                 .longest_name = LONGEST_NAME};
    Tracks tracks = {0};
    tracks_read(&tracks, notes, commits);
    for (size_t i = 0; i < request->configs.count; i++) {
        const Config *config = &request->configs.items[i];
        HistorySeries series = series_of(request, config, bench->repository.prefix, bench->runner);
        put_config(&page, config, &tracks_get(&tracks, &series, commits)->chronicle, commits);
    }
    tracks_release(&tracks);
    page_release(&page);
    memory_check(fclose(page.out) == 0 ? text : NULL);
    const char *paragraphs = arena_copy(&bench->runner->arena, text, size);
    free(text);
    if (!size)
        message_print("the history has nothing for this build command before the base");
    return paragraphs;
}

const char *drift_describe(const Request *request, const Bench *bench)
{
    Notes notes = {.root = bench->repository.root, .runner = bench->runner};
    Commits commits = {0};
    Error error;
    const char *paragraphs = "";
    const char *remote = request->fetch_remote ? request->fetch_remote : request->push_remote;
    if (remote && !notes_fetch(&notes, remote, &error))
        message_print("warning: %s", error.text);
    if (!notes_read(&notes, &error) ||
        (notes.tip &&
         !commits_up_to(&commits, bench->commits[OLD], notes.root, bench->runner, &error)))
        message_print("warning: %s", error.text);
    else if (commits.count)
        paragraphs = describe(request, bench, &notes, &commits);
    notes_release(&notes);
    free(commits.items);
    return paragraphs;
}
