#include "explain/trial_lines.h"

#include <stdlib.h>

#include "explain/trial_edit.h"
#include "explain/trial_time.h"

static const Variant unchanged;

static bool reads_any(const BenchSubject *subject, const LineSet *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        if (subject_reads(subject, &lines->items[i]->stamp))
            return true;
    return false;
}

/* Deleting some lines, and what came of it. */
typedef struct {
    Variant variant;
    Checks checks;
    Flaw flaw;
} Deletion;

/* What each of the bench's subjects is thought to save. The caller frees it. */
static double *list_estimates(const Bench *bench, const LineSet *lines)
{
    double *estimates = memory_zeroed(bench->subjects.count + 1, sizeof *estimates);
    for (size_t i = 0; i < lines->count; i++) {
        const IncludeSaving *suggestion = lines->items[i]->suggestion;
        for (size_t k = 0; k < suggestion->uses.count; k++) {
            const LineUse *use = &suggestion->uses.items[k];
            const Job *job = use->compile->job;
            const BenchSubject *subject = bench_find(bench, job->file, job->variant);
            if (subject)
                estimates[subject - bench->subjects.items] += (double)use->saved.time;
        }
    }
    return estimates;
}

/* Every compile that reads one of the files, whatever the graph of includes says. Those that lose a
 * header come first, since they are the ones to fail, and the quickest of those. */
static Flaw list_checks(const Bench *bench, const LineSet *lines, Checks *checks)
{
    double *estimates = list_estimates(bench, lines);
    Flaw flaw = {0};
    for (int loses = true; loses >= false; loses--) {
        for (size_t i = 0; i < bench->subjects.count; i++) {
            const BenchSubject *subject = &bench->subjects.items[i];
            if ((estimates[i] > 0) != loses || !reads_any(subject, lines))
                continue;
            VECTOR_PUSH(*checks, (Check){.subject = subject});
            if (subject->obstacle && !flaw.kind)
                flaw = (Flaw){FLAW_UNCHECKED, subject->recorded->file, subject->obstacle};
        }
    }
    free(estimates);
    return checks->count ? flaw
                         : (Flaw){FLAW_UNCHECKED, lines->items[0]->suggestion->line->from->path,
                                  "no compile lists it among its inputs"};
}

static bool check(Deletion *deletion, Checker *checker, const LineSet *lines, Error *error)
{
    deletion->checks.count = 0;
    deletion->flaw = list_checks(checker->bench, lines, &deletion->checks);
    if (deletion->flaw.kind)
        return true;
    bool ok = variant_make(&deletion->variant, checker->bench, lines, error) &&
              checks_run(checker, &deletion->checks, &unchanged, &deletion->variant, 0, error);
    deletion->flaw = checks_flaw(&deletion->checks);
    return ok;
}

/* A compile that reads as much as before is taken to save nothing. One that reads less, though it
 * was not expected to, is weighed by its bytes. */
static bool measure(Deletion *deletion, Bench *bench, Saving *saving, Error *error)
{
    const Checks *checks = &deletion->checks;
    double *estimates = list_estimates(bench, deletion->variant.lines);
    double time = 1;
    double bytes = 1;
    Stakes stakes = {0};
    for (const Check *own = checks->items; own < checks->items + checks->count; own++) {
        time += estimates[own->subject - bench->subjects.items];
        bytes += own->bytes_spared > 0 ? (double)own->bytes_spared : 0;
    }
    for (const Check *own = checks->items; own < checks->items + checks->count; own++) {
        double estimate = estimates[own->subject - bench->subjects.items];
        if (own->bytes_spared > 0)
            VECTOR_PUSH(stakes, (Stake){own->subject,
                                        estimate > 0 ? estimate
                                                     : (double)own->bytes_spared * time / bytes});
    }
    bool ok = saving_measure(bench, &stakes, &unchanged, &deletion->variant, saving,
                             &deletion->flaw, error);
    free(stakes.items);
    free(estimates);
    return ok;
}

static bool is_generated(const RecordedBuild *recording, const FileStamp *stamp)
{
    for (size_t i = 0; i < recording->accounts.count; i++) {
        const Account *account = &recording->accounts.items[i];
        int64_t since = stamp->written / 1000 - account->start;
        if (since > 0 && since < account->wall / 1000)
            return true;
    }
    return false;
}

/* Even if it saved twice its estimate. Such a line would cost as much to try as any other. */
static bool is_too_small(const IncludeSaving *suggestion)
{
    int64_t time = 0;
    for (size_t i = 0; i < suggestion->uses.count; i++)
        time += suggestion->uses.items[i].saved.time ? suggestion->uses.items[i].compile->time : 0;
    return 2 * (double)suggestion->saved.time < SMALLEST_SAVING * (double)time;
}

bool trial_try_line(Trial *trial, Checker *checker, TriedLine *line, Error *error)
{
    const RecordedBuild *recording = &trial->bench.recording;
    line->flaw.kind = edit_locate(
        line, path_absolute(recording->root, line->suggestion->line->from->path, &trial->arena),
        &trial->arena);
    if (is_generated(recording, &line->stamp))
        line->flaw.kind = FLAW_GENERATED;
    else if (!line->flaw.kind && is_too_small(line->suggestion))
        line->flaw.kind = FLAW_TOO_SMALL;
    if (line->flaw.kind)
        return true;
    Deletion deletion = {0};
    LineSet alone = {&line, 1, 1};
    bool ok = check(&deletion, checker, &alone, error) &&
              (deletion.flaw.kind || measure(&deletion, &trial->bench, &line->saving, error));
    line->flaw = deletion.flaw;
    line->checked = deletion.checks.count;
    for (size_t i = 0; i < deletion.checks.count; i++)
        line->renumbered += deletion.checks.items[i].is_renumbered;
    free(deletion.checks.items);
    return ok;
}

static int saving_order(const void *left, const void *right)
{
    const TriedLine *a = *(TriedLine *const *)left;
    const TriedLine *b = *(TriedLine *const *)right;
    return a->saving.time != b->saving.time ? ORDER(b->saving.time, a->saving.time) : ORDER(a, b);
}

/* Checks the first `count` of the lines together. */
static bool check_together(Trial *trial, Checker *checker, const LineSet *lines, size_t count,
                           Deletion *deletion, Error *error)
{
    trial->accepted.count = 0;
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(trial->accepted, lines->items[i]);
    edit_sort(&trial->accepted);
    return check(deletion, checker, &trial->accepted, error);
}

/* Two lines may each bring what the other does. Then the one that saves more goes. */
static bool drop_conflicts(Trial *trial, Checker *checker, LineSet *lines, Deletion *deletion,
                           Error *error)
{
    size_t kept = 1;
    for (size_t i = 1; i < lines->count; i++) {
        TriedLine *line = lines->items[kept] = lines->items[i];
        if (!check_together(trial, checker, lines, kept + 1, deletion, error))
            return false;
        kept += !deletion->flaw.kind;
        if (deletion->flaw.kind)
            line->flaw = (Flaw){FLAW_CONFLICT, deletion->flaw.file, deletion->flaw.detail};
    }
    lines->count = kept;
    return check_together(trial, checker, lines, kept, deletion, error);
}

bool trial_combine_lines(Trial *trial, Checker *checker, Variant *patched, Error *error)
{
    LineSet sound = {0};
    for (size_t i = 0; i < trial->lines.count; i++)
        if (!trial->lines.items[i].flaw.kind)
            VECTOR_PUSH(sound, &trial->lines.items[i]);
    if (!sound.count)
        return true;
    VECTOR_SORT(sound, saving_order);
    Deletion deletion = {0};
    bool ok = check_together(trial, checker, &sound, sound.count, &deletion, error) &&
              (!deletion.flaw.kind || drop_conflicts(trial, checker, &sound, &deletion, error));
    trial->saving = sound.items[0]->saving;
    if (ok && sound.count > 1)
        ok = measure(&deletion, &trial->bench, &trial->saving, error) &&
             (deletion.flaw.kind != FLAW_FAILS ||
              FAIL(error, "%s passed its check, and then failed when it was timed: %s",
                   deletion.flaw.file, deletion.flaw.detail));
    trial->patch_directory =
        edit_choose_directory(&trial->accepted, trial->bench.recording.root, &trial->arena);
    *patched = deletion.variant;
    free(deletion.checks.items);
    free(sound.items);
    return ok;
}
