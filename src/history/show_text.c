#include <math.h>

#include "history/show.h"
#include "model/human.h"
#include "write/page.h"

typedef struct {
    Page page;
    const Commit *commits;
    const Shown *shown;
} Writer;

static void say(Writer *writer, const char *words)
{
    buffer_add_string(&writer->page.text, words);
}

static void add_range(Writer *writer, size_t old, size_t new)
{
    buffer_format(&writer->page.text, "%s..%s (%zu commit%s)", writer->commits[old].short_name,
                  writer->commits[new].short_name, new - old, text_plural(new - old));
}

static void add_commit(Writer *writer, size_t commit)
{
    buffer_format(&writer->page.text, "%s ", writer->commits[commit].short_name);
    page_add_name(&writer->page, writer->commits[commit].subject);
}

static void put_heading(Writer *writer)
{
    Page *page = &writer->page;
    const Shown *shown = writer->shown;
    const Trend *trend = &shown->trend;
    const Words *compilers = &shown->chronicle->compilers;
    buffer_format(&page->text, "%zu step%s in ", trend->step_count, text_plural(trend->step_count));
    add_range(writer, trend->sightings.items->commit,
              trend->sightings.items[trend->sightings.count - 1].commit);
    say(writer, " of: ");
    page_add_name(page, shown->series->build);
    say(writer, "\n");
    for (size_t i = 0; i < compilers->count; i++) {
        page_add_name(page, compilers->items[i]);
        say(writer, ", ");
    }
    page_add_name(page, shown->series->setup);
    page_paragraph(page);
}

static void put_step(Writer *writer, const Gap *gap)
{
    Page *page = &writer->page;
    const Commit *commit = &writer->commits[gap->new];
    size_t broken = gap->new - gap->old - 1;
    add_commit(writer, gap->new);
    say(writer, "\n    ");
    changes_describe(&page->text, gap->link->changes, gap->costs | 1U << COST_CPU);
    if (gap->link->cause && *gap->link->cause) {
        say(writer, "\n    ");
        page_add_name(page, gap->link->cause);
    }
    if (broken == 1)
        say(writer, "\n    It may be the commit before, which does not build.");
    else if (broken)
        buffer_format(&page->text,
                      "\n    It may be one of the %zu commits before, which do not build.", broken);
    if (commit->is_merge)
        buffer_format(&page->text, "\n    It is a merge. To look inside, search %s^..%s^2.",
                      commit->short_name, commit->short_name);
    page_paragraph(page);
}

static void put_columns(Writer *writer, const char *first)
{
    say(writer, first);
    page_column(&writer->page, false);
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        say(writer, costs[cost].title);
        page_column(&writer->page, true);
    }
}

/* After the text of the row's first cell. */
static void put_changes(Writer *writer, const Change changes[COST_COUNT], const Change *known)
{
    page_cell(&writer->page);
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        if (known && !isnan(known[cost].value))
            change_describe(&writer->page.text, changes[cost]);
        page_cell(&writer->page);
    }
}

static void put_stretch(Writer *writer, const Stretch *stretch)
{
    Page *page = &writer->page;
    put_columns(writer, "");
    buffer_format(&page->text, "at %s", writer->commits[stretch->anchor].short_name);
    page_cell(page);
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        if (stretch->bases[cost] > 0 && stretch->bases[cost] < 1e18)
            human_amount(&page->text, (Amount)(stretch->bases[cost] * AMOUNT_ONE),
                         job_metrics[costs[cost].metric].unit);
        page_cell(page);
    }
    if (stretch->step_count) {
        buffer_format(&page->text, "%zu step%s", stretch->step_count,
                      text_plural(stretch->step_count));
        put_changes(writer, stretch->steps, stretch->total);
    }
    say(writer, stretch->is_open ? "the rest" : "creep");
    put_changes(writer, stretch->creep, stretch->total);
    buffer_format(&page->text, "total, to %s", writer->commits[stretch->last].short_name);
    put_changes(writer, stretch->total, stretch->total);
    page_end_table(page);
}

static void begin_line(Writer *writer, const char *words)
{
    say(writer, writer->page.text.length ? "\n" : "");
    say(writer, words);
}

static void put_doubts(Writer *writer)
{
    static const char *const openings[] = {[GAP_UNCLEAR] = "Still unclear: ",
                                           [GAP_NOT_NARROWED] = "Not yet narrowed down: ",
                                           [GAP_NOT_PAIRED] = "Not yet searched: "};
    const Trend *trend = &writer->shown->trend;
    for (size_t i = 0; i < trend->gaps.count; i++) {
        const Gap *gap = &trend->gaps.items[i];
        if (gap->kind == GAP_STEP)
            continue;
        begin_line(writer, openings[gap->kind]);
        add_range(writer, gap->old, gap->new);
        if (gap->link) {
            say(writer, ", ");
            changes_describe(&writer->page.text, gap->link->changes, gap->costs);
        }
    }
    for (size_t i = 0; i < trend->sightings.count; i++) {
        size_t commit = trend->sightings.items[i].commit;
        if (!writer->shown->chronicle->standings[commit].is_broken)
            continue;
        begin_line(writer, "Does not build: ");
        add_commit(writer, commit);
    }
    if (trend->is_partial)
        begin_line(writer,
                   "Some of the build's work was not measured; stats-pr's comment says which.");
    if (writer->page.text.length)
        page_paragraph(&writer->page);
}

static void put_levels(Writer *writer)
{
    Page *page = &writer->page;
    const Trend *trend = &writer->shown->trend;
    put_columns(writer, "commit");
    say(writer, "against");
    page_column(page, false);
    page_column(page, false);
    for (size_t i = 0; i < trend->sightings.count; i++) {
        const Sighting *sighting = &trend->sightings.items[i];
        const Commit *commit = &writer->commits[sighting->commit];
        const Level *level = &sighting->level;
        buffer_format(&page->text, "%s %s", commit->short_name, commit->date);
        put_changes(writer, level->changes, level->is_known ? level->changes : NULL);
        say(writer, level->is_known ? writer->commits[sighting->anchor].short_name : "");
        page_cell(page);
        page_add_name(page, commit->subject);
        page_cell(page);
    }
    page_end_table(page);
}

void show_text(FILE *out, const Exhibit *exhibit)
{
    Writer writer = {{.out = out}, exhibit->commits, NULL};
    for (size_t series = 0; series < exhibit->series.count; series++) {
        writer.shown = &exhibit->series.items[series];
        const Trend *trend = &writer.shown->trend;
        put_heading(&writer);
        for (size_t i = 0; i < trend->gaps.count; i++)
            if (trend->gaps.items[i].kind == GAP_STEP)
                put_step(&writer, &trend->gaps.items[i]);
        for (size_t i = 0; i < trend->stretches.count; i++)
            put_stretch(&writer, &trend->stretches.items[i]);
        put_doubts(&writer);
        if (exhibit->has_levels)
            put_levels(&writer);
    }
    page_release(&writer.page);
}
