#include "history/inquiry.h"

#include <stdlib.h>

#include "base/output.h"
#include "history/batch.h"
#include "history/commits.h"
#include "history/lab.h"
#include "pr/git.h"
#include "process/child.h"

typedef struct {
    const Inquiry *inquiry;
    Runner runner;
    Repository repository;
    Notes notes;
    Commits commits;
    Tracks tracks;
    /* Of the series that were searched. */
    Words ids;
} Run;

static bool list_commits(Run *run, Error *error)
{
    const char *head;
    if (run->inquiry->range)
        return commits_of_range(&run->commits, run->inquiry->range, &run->runner, error);
    return revision_resolve(&run->runner, "HEAD", "give A..B", &head, error) &&
           commits_up_to(&run->commits, head, NULL, &run->runner, error);
}

/* What others have pushed need not be measured. */
static bool load(Run *run, Error *error)
{
    const Request *request = &run->inquiry->request;
    const char *remote = request->fetch_remote ? request->fetch_remote : request->push_remote;
    if (!repository_find(&run->repository, &run->runner, error) || !list_commits(run, error))
        return false;
    git_forget_repository(&run->runner);
    run->notes = (Notes){.root = run->repository.root, .runner = &run->runner};
    if ((remote && !notes_fetch(&run->notes, remote, error)) || !notes_read(&run->notes, error))
        return false;
    tracks_read(&run->tracks, &run->notes, &run->commits);
    return true;
}

static bool search_config(Run *run, Lab *lab, const Config *config, Error *error)
{
    HistorySeries series = series_of(lab->request, config, run->repository.prefix, &run->runner);
    Track *track = tracks_get(&run->tracks, &series, &run->commits);
    Chronicle *chronicle = &track->chronicle;
    VECTOR_PUSH(run->ids, series.id);
    /* A failure may have been the machine's, and at an end it would hide all that lies there. */
    for (size_t i = 0; i < chronicle->count; i++)
        if (run->inquiry->retries || !i || i + 1 == chronicle->count)
            chronicle->standings[i].is_broken = false;
    lab_use_config(lab, config, track);
    for (Task task; !lab->is_out_of_time && (task = search_next(lab->search, chronicle)).rounds;)
        if (!lab_perform(lab, task, error))
            return false;
    return chronicle->links.count || lab->is_out_of_time ||
           FAIL(error, "no two commits of %s build; --retry tries them all again",
                run->inquiry->range);
}

static bool search_range(Run *run, Amount began, Error *error)
{
    const Inquiry *inquiry = run->inquiry;
    const Request *request = &inquiry->request;
    Lab lab = {request,
               &run->notes,
               &run->commits,
               &inquiry->search,
               .bench = {.runner = &run->runner,
                         .recipe = &request->recipe,
                         .repository = run->repository,
                         .commits[OLD] = run->commits.items->name},
               .deadline = inquiry->time_limit ? began + inquiry->time_limit : 0,
               .is_verbose = inquiry->is_verbose};
    bool ok = siblings_find(&lab.bench.siblings, &run->runner.arena, error) &&
              lab_open(&lab, error) && batch_check_options(request, &lab.bench, error) &&
              measure_check_options(&lab.bench, request->configs.items, error);
    for (size_t i = 0; ok && i < request->configs.count; i++)
        ok = search_config(run, &lab, &request->configs.items[i], error);
    if (ok)
        message_print("%s after %u build%s%s", lab.is_out_of_time ? "out of time" : "done",
                      lab.build_count, text_plural(lab.build_count),
                      lab.is_out_of_time ? "; the same command goes on from here" : "");
    lab_close(&lab);
    return ok;
}

static bool write_exhibit(const Inquiry *inquiry, const Exhibit *exhibit, Error *error)
{
    Output output;
    if (!exhibit->series.count)
        return FAIL(
            error,
            inquiry->only_shows
                ? "no measurements of these commits are stored; --fetch REMOTE gets a remote's"
                : "time ran out before the first pair was measured");
    if (!output_open(&output, inquiry->output, error))
        return false;
    inquiry->write(output.stream, exhibit);
    return output_commit(&output, error);
}

static int present(const Run *run, Error *error)
{
    const Inquiry *inquiry = run->inquiry;
    Exhibit exhibit = {.commits = run->commits.items, .has_levels = inquiry->only_shows};
    bool has_risen = false;
    bool lacks_end = false;
    for (const Track *track = run->tracks.items; track < run->tracks.items + run->tracks.count;
         track++) {
        if (!inquiry->only_shows &&
            !(words_have(&run->ids, track->series.id) && track->chronicle.links.count))
            continue;
        Shown shown = {.series = &track->series, .chronicle = &track->chronicle};
        trend_find(&shown.trend, &inquiry->search, &track->chronicle);
        has_risen |= shown.trend.has_risen;
        lacks_end |= track->chronicle.standings[0].is_broken ||
                     track->chronicle.standings[track->chronicle.count - 1].is_broken;
        VECTOR_PUSH(exhibit.series, shown);
    }
    bool ok = write_exhibit(inquiry, &exhibit, error) &&
              (inquiry->only_shows || has_risen || !lacks_end ||
               FAIL(error, "an end of %s does not build, so a change there would not be seen",
                    inquiry->range));
    for (size_t i = 0; i < exhibit.series.count; i++)
        trend_release(&exhibit.series.items[i].trend);
    free(exhibit.series.items);
    return !ok ? STATUS_TROUBLE : has_risen && !inquiry->only_shows ? STATUS_REGRESSION : STATUS_OK;
}

static int inquire(Run *run, Error *error)
{
    const char *remote = run->inquiry->request.push_remote;
    Amount began = clock_now();
    if (!load(run, error))
        return STATUS_TROUBLE;
    int status = run->inquiry->only_shows || search_range(run, began, error) ? present(run, error)
                                                                             : STATUS_TROUBLE;
    /* What was stored before a failure is worth having too. */
    Error later;
    return !remote || notes_push(&run->notes, remote, status == STATUS_TROUBLE ? &later : error)
               ? status
               : STATUS_TROUBLE;
}

int inquiry_run(const Inquiry *inquiry, int *interruption, Error *error)
{
    Run run = {.inquiry = inquiry};
    runner_init(&run.runner);
    int status = inquire(&run, error);
    tracks_release(&run.tracks);
    notes_release(&run.notes);
    free(run.commits.items);
    free(run.ids.items);
    *interruption = runner_release(&run.runner);
    return status;
}
