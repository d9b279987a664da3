#include "history/record.h"

#include <stdlib.h>

#include "history/commits.h"
#include "history/lab.h"

enum { ROUNDS = 3, THRESHOLD_PERCENT = 1 };

/* Later comments will rest on it, so it gets more rounds while both commits are still built. */
static bool pair_for_level(Lab *lab, Task task, Error *error)
{
    const Chronicle *chronicle = &lab->track->chronicle;
    while (task.rounds) {
        if (!lab_perform(lab, task, error))
            return false;
        const ChainLink *link = chronicle_link(chronicle, task.old, task.new);
        bool is_broken =
            chronicle->standings[task.old].is_broken || chronicle->standings[task.new].is_broken;
        task = link && !is_broken ? search_sharpen(lab->search, link) : (Task){0};
    }
    return true;
}

static bool record_config(Lab *lab, const Config *config, const Measured *measured, Error *error)
{
    const Bench *bench = &lab->bench;
    HistorySeries series = series_of(lab->request, config, bench->repository.prefix, bench->runner);
    Tracks tracks = {0};
    message_mute_warnings(true);
    tracks_read(&tracks, lab->notes, lab->commits);
    message_mute_warnings(false);
    Track *track = tracks_get(&tracks, &series, lab->commits);
    lab_use_config(lab, config, track);
    bool ok = lab_store(lab, bench->commits[OLD], measured, error);
    for (Task task;
         ok && (task = search_next_anchoring(lab->search, &track->chronicle, lab->commits->items))
                   .rounds;)
        ok = pair_for_level(lab, task, error);
    tracks_release(&tracks);
    return ok;
}

bool record_comparison(const Request *request, const Bench *bench, const Measured *measured,
                       Error *error)
{
    Notes notes = {.root = bench->repository.root, .runner = bench->runner};
    Commits commits = {0};
    Search search = search_make(ROUNDS, THRESHOLD_PERCENT);
    Lab lab = {request, &notes, &commits, &search, .bench = *bench};
    bool ok = commits_up_to(&commits, bench->commits[NEW], notes.root, bench->runner, error) &&
              notes_read(&notes, error) && lab_open(&lab, error);
    for (size_t i = 0; ok && i < request->configs.count; i++)
        ok = record_config(&lab, &request->configs.items[i], &measured[i], error);
    lab_close(&lab);
    if (ok)
        message_print("recorded in " NOTES_REF);
    if (ok && repository_is_shallow(notes.root, bench->runner))
        message_print("warning: this clone is shallow, so the head may not be paired with an "
                      "anchor; fetch its history");
    /* What was stored before a failure is worth having too. */
    Error later;
    if (request->push_remote)
        ok &= notes_push(&notes, request->push_remote, ok ? error : &later);
    notes_release(&notes);
    free(commits.items);
    return ok;
}
