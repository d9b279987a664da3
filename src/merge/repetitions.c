#include "merge/repetitions.h"

#include <stdlib.h>

#include "model/profile.h"

typedef struct {
    unsigned number, sample;
    bool is_known, has_jobs, is_complete;
    /* The gravest thing said about it. */
    const Job *notice;
} Run;

typedef struct {
    size_t succeeded, failed;
} Outcomes;

static void add_gap(Repetitions *repetitions, GapKind kind, const Job *job, size_t count,
                    const char *reason)
{
    VECTOR_PUSH(repetitions->gaps, (Gap){kind, job, count, reason});
}

static bool has_run(const Job *job)
{
    return job_is_compile(job) && job->status != JOB_SKIPPED;
}

static int run_order(const void *left, const void *right)
{
    return ORDER((*(Run *const *)left)->number, (*(Run *const *)right)->number);
}

bool repetitions_have(const Repetitions *repetitions, unsigned run)
{
    for (size_t i = 0; i < repetitions->runs.count; i++)
        if (repetitions->runs.items[i] == run)
            return true;
    return false;
}

static const char *failure_of(const Job *job)
{
    return job_failed_to_link(job) ? "failed to link" : "failed to compile";
}

static void settle_run(Repetitions *repetitions, Run *run, const Repetitions *twin)
{
    JobStatus status = run->notice ? run->notice->status : JOB_OK;
    Arena *arena = &repetitions->arena;
    if (status == JOB_RUN_FAILED) {
        add_gap(repetitions, GAP_RUN_FAILED, run->notice, 1,
                repetitions->build->is_summary
                    ? "the build failed in a repetition, which is left out"
                    : arena_format(arena, "the build failed in repetition %u, which is left out",
                                   run->number));
    } else if (status == JOB_RUN_UNFINISHED) {
        add_gap(repetitions, GAP_RUN_DROPPED, run->notice, 0,
                arena_format(arena, "repetition %u did not finish, and is left out", run->number));
    } else if (run->has_jobs && twin && !repetitions_have(twin, run->number)) {
        return;
    } else if (run->has_jobs) {
        run->is_complete = true;
        run->sample = (unsigned)repetitions->runs.count;
        VECTOR_PUSH(repetitions->runs, run->number);
    } else if (run->notice) {
        add_gap(repetitions, GAP_RUN_DROPPED, run->notice, 0,
                arena_format(arena, "repetition %u holds no stats, and is left out", run->number));
    }
}

/* A replay leaves a compile out of every round, for one reason. That is one gap. */
static bool is_listed_for_another_run(const Repetitions *repetitions, const Job *job)
{
    for (size_t i = repetitions->gaps.count; *job->note && i--;) {
        const Job *listed = repetitions->gaps.items[i].job;
        if (job_identity_order(listed, job) != 0)
            break;
        if (listed->status == job->status && listed->note == job->note && listed->run != job->run)
            return true;
    }
    return false;
}

/* Finds the complete repetitions, and counts their jobs. Gives how many there were in all.
 * With a twin, only those that it has too can be complete. */
static size_t settle_runs(Repetitions *repetitions, const Repetitions *twin)
{
    Jobs *jobs = &repetitions->build->jobs;
    Map by_number = {0};
    VECTOR(Run *) runs = {0};
    for (size_t i = 0; i < jobs->count; i++) {
        const Job *job = &jobs->items[i];
        Run *run = map_get(&by_number, MAP_KEY(job->run), sizeof *run);
        if (!run->is_known)
            VECTOR_PUSH(runs, run);
        run->is_known = true;
        run->number = job->run;
        run->has_jobs |= has_run(job) || job->status == JOB_RUN_UNSELECTED;
        if (!job_is_compile(job) && job->status != JOB_RUN_COMMAND &&
            (!run->notice || job->status < run->notice->status))
            run->notice = job;
    }
    VECTOR_SORT(runs, run_order);
    for (size_t i = 0; i < runs.count; i++)
        settle_run(repetitions, runs.items[i], twin);

    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = &jobs->items[i];
        const Run *run = map_get(&by_number, MAP_KEY(job->run), sizeof *run);
        job->is_counted = run->is_complete && has_run(job);
        job->sample = run->sample;
        if (job->status == JOB_SKIPPED && !is_listed_for_another_run(repetitions, job) &&
            (run->is_complete || !run->notice || run->notice->status >= JOB_RUN_EMPTY))
            add_gap(repetitions, GAP_SKIPPED, job, 1,
                    *job->note ? "skipped" : "left out of the summary");
        if (job->status == JOB_FAILED && !repetitions->runs.count)
            add_gap(repetitions, GAP_FAILED, job, 1, failure_of(job));
    }
    free(runs.items);
    map_release(&by_number);
    return runs.count;
}

/* The jobs from `first` on that are the same work. They are ordered by run, then by start. */
typedef struct {
    Job *first, *end;
    size_t counted;
} Occurrences;

static Occurrences occurrences_from(const Jobs *jobs, Job *first)
{
    Occurrences same = {first, first, 0};
    for (; same.end < jobs->items + jobs->count && job_identity_order(first, same.end) == 0;
         same.end++)
        same.counted += same.end->is_counted;
    return same;
}

#define FOR_EACH_OCCURRENCES(same, jobs)                                                      \
    for (Occurrences same = occurrences_from(jobs, (jobs)->items); (same).first < (same).end; \
         (same) = occurrences_from(jobs, (same).end))

static void split_by_start(Repetitions *repetitions, unsigned count)
{
    FOR_EACH_OCCURRENCES (same, &repetitions->build->jobs) {
        size_t seen = 0;
        for (Job *job = same.first; job < same.end; job++)
            if (job->is_counted && same.counted)
                job->sample = (unsigned)(seen++ * count / same.counted);
    }
    repetitions->runs.count = 0;
    for (unsigned run = 1; run <= count; run++)
        VECTOR_PUSH(repetitions->runs, run);
}

static void divide(Repetitions *repetitions, unsigned count)
{
    Jobs *jobs = &repetitions->build->jobs;
    bool any_even = false;
    bool any_uneven = false;
    bool all_started = true;
    FOR_EACH_OCCURRENCES (same, jobs) {
        any_even |= same.counted && same.counted % count == 0;
        any_uneven |= same.counted % count != 0;
        for (const Job *job = same.first; job < same.end; job++)
            all_started &= !job->is_counted || job->start;
    }
    if (!any_uneven && all_started) {
        split_by_start(repetitions, count);
        return;
    }
    repetitions->divisor = count;
    repetitions->lacks_repetitions = !any_even;
    if (!any_even)
        message_print("warning: no job occurs a multiple of %u times; is --divide-by right?",
                      count);
    FOR_EACH_OCCURRENCES (same, jobs)
        if (same.counted % count && (any_even || same.counted > 1))
            add_gap(repetitions, GAP_UNEVEN, same.first, 1,
                    arena_format(&repetitions->arena,
                                 "occurs %zu time%s in %u repetitions, so its average is too low",
                                 same.counted, text_plural(same.counted), count));
}

static bool is_unreported(const Job *job)
{
    return string_order(job->settings[SETTING_INSTRUMENTATION], NO_REPORT) == 0;
}

/* A job that never has its report takes nothing from the sums of the others. */
static void note_unreported(Repetitions *repetitions, Occurrences same)
{
    const Job *reported = NULL;
    for (const Job *job = same.first; job < same.end; job++)
        reported = job->is_counted && !is_unreported(job) ? job : reported;
    for (const Job *job = same.first; reported && job < same.end; job++) {
        const uintptr_t key[] = {(uintptr_t)job->producer, job->sample};
        if (job->is_counted && is_unreported(job))
            map_get(&repetitions->unreported, MAP_KEY(key), 1);
    }
}

bool repetitions_have_passes(const Repetitions *repetitions, const char *producer, size_t sample)
{
    const uintptr_t key[] = {(uintptr_t)producer, sample};
    return !repetitions->unreported.count || !map_find(&repetitions->unreported, MAP_KEY(key));
}

/* A job must have run the same number of times, with the same outcome, in every repetition. */
static void settle_occurrences(Repetitions *repetitions, Occurrences same, Outcomes *outcomes)
{
    size_t samples = repetitions->runs.count;
    const Job *examples[JOB_STATUS_COUNT] = {0};
    memset(outcomes, 0, samples * sizeof *outcomes);
    for (const Job *job = same.first; job < same.end; job++) {
        if (job->is_counted) {
            outcomes[job->sample].failed += job->status == JOB_FAILED;
            outcomes[job->sample].succeeded += job->status != JOB_FAILED;
            examples[job->status] = job;
        }
    }
    bool is_steady = true;
    size_t present = 0;
    size_t failing = 0;
    for (size_t i = 0; i < samples; i++) {
        is_steady &= outcomes[i].failed == outcomes[0].failed &&
                     outcomes[i].succeeded == outcomes[0].succeeded;
        present += outcomes[i].failed || outcomes[i].succeeded;
        failing += outcomes[i].failed > 0;
    }
    for (Job *job = same.first; job < same.end; job++)
        job->is_counted &= is_steady;

    note_unreported(repetitions, same);
    Arena *arena = &repetitions->arena;
    const Job *example = examples[JOB_OK]       ? examples[JOB_OK]
                         : examples[JOB_REUSED] ? examples[JOB_REUSED]
                                                : examples[JOB_NO_STATS];
    if (failing && is_steady)
        add_gap(repetitions, GAP_FAILED, examples[JOB_FAILED], outcomes[0].failed,
                failure_of(examples[JOB_FAILED]));
    else if (failing)
        add_gap(repetitions, GAP_FAILED, examples[JOB_FAILED], 1,
                arena_format(arena, "%s in %zu of %zu repetitions, and is left out",
                             failure_of(examples[JOB_FAILED]), failing, samples));
    else if (present < samples)
        add_gap(repetitions, GAP_MISSING, example, 1,
                arena_format(arena, "missing from %zu of %zu repetitions, and left out",
                             samples - present, samples));
    else if (!is_steady)
        add_gap(repetitions, GAP_MISSING, example, 1,
                "compiled more often in some repetitions than in others, and left out");
    else if (examples[JOB_REUSED])
        add_gap(
            repetitions, GAP_REUSED, examples[JOB_REUSED], 1,
            "generated no code, as its object file was up to date; clean before each repetition");
    else if (examples[JOB_NO_STATS])
        add_gap(repetitions, GAP_NO_STATS, examples[JOB_NO_STATS], 1,
                "gave no stats, so only its job metrics count");
}

static int gap_order(const void *left, const void *right)
{
    const Gap *a = left;
    const Gap *b = right;
    return a->job == b->job ? ORDER(a->kind, b->kind) : ORDER(a->job, b->job);
}

static void settle_jobs(Repetitions *repetitions)
{
    Outcomes *outcomes = memory_zeroed(repetitions->runs.count, sizeof *outcomes);
    FOR_EACH_OCCURRENCES (same, &repetitions->build->jobs)
        if (same.counted)
            settle_occurrences(repetitions, same, outcomes);
    free(outcomes);
    VECTOR_SORT(repetitions->gaps, gap_order);
}

bool repetitions_settle(Repetitions *repetitions, Build *build, unsigned divide_by, Error *error)
{
    *repetitions = (Repetitions){.build = build, .divisor = 1};
    size_t all_runs = settle_runs(repetitions, NULL);
    bool divides = divide_by > 1 && !build->is_summary && !build_is_reference(build);
    if (divides && all_runs > 1)
        return FAIL(error, "the input holds %zu repetitions already; leave out --divide-by",
                    all_runs);
    if (divides && repetitions->runs.count)
        divide(repetitions, divide_by);
    settle_jobs(repetitions);
    return true;
}

void repetitions_keep_shared(Repetitions *repetitions, const Repetitions *other)
{
    Build *build = repetitions->build;
    repetitions_release(repetitions);
    *repetitions = (Repetitions){.build = build, .divisor = 1};
    settle_runs(repetitions, other);
    settle_jobs(repetitions);
}

void repetitions_release(Repetitions *repetitions)
{
    free(repetitions->runs.items);
    free(repetitions->gaps.items);
    map_release(&repetitions->unreported);
    arena_release(&repetitions->arena);
    *repetitions = (Repetitions){0};
}
