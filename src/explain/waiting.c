#include "explain/waiting.h"

#include <stdlib.h>

#include "merge/lanes.h"
#include "model/account.h"
#include "process/machine.h"

#define LATEST_START (INT64_MAX / 2000)

/* What one repetition's jobs say, before it is chosen. */
typedef struct {
    unsigned run;
    VECTOR(Booking) bookings;
    /* By job: a WaitedJob's `work`. All runs share it. */
    Amount *work;
    const Job *first_job;
    size_t untimed;
    Amount start, end, cpu;
} Run;

static void cover(Run *run, Amount start, Amount length)
{
    run->start = merge_values(MERGE_MIN, run->start, start);
    run->end = merge_values(MERGE_MAX, run->end, start + length);
}

static bool has_place(const Job *job, Amount length)
{
    return job->start > 0 && job->start < LATEST_START && length >= 0 && length < LONGEST_JOB;
}

static void add_account(Run *run, const Job *job, const Measurements *measurements)
{
    for (size_t i = 0; i < measurements->count; i++) {
        const char *metric = measurements->items[i].series->measure->metric;
        Amount value = measurements->items[i].value;
        if (string_is(metric, ACCOUNT_WALL) && has_place(job, value))
            cover(run, nanoseconds_of(job->start), value);
        else if (string_is(metric, ACCOUNT_CPU) && has_place(job, value))
            run->cpu += value;
    }
}

/* Without a wrapper, a compiler's own total is all that is known of its length. */
static void add_job(Run *run, const Job *job, const JobFacts *facts)
{
    Amount length = facts->wall;
    if (length == AMOUNT_ABSENT && string_order(job->settings[SETTING_CLOCK], "cpu") != 0)
        length = job_facts_total(facts, KIND_TIME);
    if (!has_place(job, length)) {
        run->untimed++;
        return;
    }
    Amount start = nanoseconds_of(job->start);
    VECTOR_PUSH(run->bookings, (Booking){.job = job, .start = start, .end = start + length});
    cover(run, start, length);
    Amount cpu = job_facts_total(facts, KIND_CPU);
    run->work[job - run->first_job] = cpu >= 0 && cpu < length ? cpu : length;
}

static bool read_run(Run *run, const Build *build, Error *error)
{
    JobFacts facts = {0};
    bool ok = true;
    for (const Job *job = build->jobs.items; ok && job < build->jobs.items + build->jobs.count;
         job++) {
        bool is_account = job->status == JOB_RUN_COMMAND && job->start;
        if (job->run != run->run || (!is_account && !job_is_process(job)))
            continue;
        ok = job_facts_fetch(&facts, build, job, error);
        if (is_account)
            add_account(run, job, &facts.all);
        else
            add_job(run, job, &facts);
    }
    job_facts_release(&facts);
    return ok;
}

static int length_order(const void *left, const void *right)
{
    const Run *a = left;
    const Run *b = right;
    int order = ORDER(a->end - a->start, b->end - b->start);
    return order ? order : ORDER(a->run, b->run);
}

static int start_order(const void *left, const void *right)
{
    const Booking *a = left;
    const Booking *b = right;
    int order = ORDER(a->start, b->start);
    order = order ? order : ORDER(a->end, b->end);
    return order ? order : ORDER(a->job, b->job);
}

static void take_run(Waiting *waiting, Run *run)
{
    VECTOR_SORT(run->bookings, start_order);
    Round round = {.bookings = run->bookings.items, .booking_count = run->bookings.count};
    lanes_assign(&round);
    free(round.levels.items);
    *waiting = (Waiting){.run = run->run,
                         .untimed = run->untimed,
                         .lane_count = round.lane_count,
                         .origin = (int64_t)run->start,
                         .elapsed = (int64_t)(run->end - run->start),
                         .cpu = (int64_t)run->cpu,
                         .cores = machine_cores(round.bookings->job->settings[SETTING_MACHINE])};
    for (const Booking *at = round.bookings; at < round.bookings + round.booking_count; at++) {
        VECTOR_PUSH(waiting->jobs, (WaitedJob){at->job, (int64_t)(at->start - run->start),
                                               (int64_t)(at->end - run->start),
                                               .work = (int64_t)run->work[at->job - run->first_job],
                                               .lane = at->lane});
        waiting->job_time += (int64_t)(at->end - at->start);
        waiting->job_work += waiting->jobs.items[waiting->jobs.count - 1].work;
    }
}

static int end_order(const void *left, const void *right)
{
    const WaitedJob *a = *(const WaitedJob *const *)left;
    const WaitedJob *b = *(const WaitedJob *const *)right;
    return a->end == b->end ? ORDER(a, b) : ORDER(a->end, b->end);
}

static int share_order(const void *left, const void *right)
{
    const WaitedJob *a = *(const WaitedJob *const *)left;
    const WaitedJob *b = *(const WaitedJob *const *)right;
    return a->share == b->share ? ORDER(a, b) : ORDER(b->share, a->share);
}

/* `owed` is the share that a job would have by now, had it been running from the start. */
static void share_out(Waiting *waiting)
{
    WaitedJob *jobs = waiting->jobs.items;
    size_t count = waiting->jobs.count;
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(waiting->by_share, &jobs[i]);
    VECTOR_SORT(waiting->by_share, end_order);
    int64_t now = 0;
    int64_t owed = 0;
    waiting->idle = waiting->elapsed;
    for (size_t started = 0, ended = 0; ended < count;) {
        WaitedJob *ending = &jobs[waiting->by_share.items[ended] - jobs];
        bool starts = started < count && jobs[started].start <= ending->end;
        int64_t next = starts ? jobs[started].start : ending->end;
        if (started > ended) {
            owed += (next - now) / (int64_t)(started - ended);
            waiting->idle -= next - now;
        }
        now = next;
        if (starts)
            jobs[started++].share = -owed;
        else
            ending->share += owed;
        ended += !starts;
    }
    VECTOR_SORT(waiting->by_share, share_order);
}

static void find_path(Waiting *waiting)
{
    JobGraph *graph = &waiting->graph;
    Map waited = {0};
    for (WaitedJob *job = waiting->jobs.items; job < waiting->jobs.items + waiting->jobs.count;
         job++) {
        GraphNode *node = job_graph_add(graph, job->job);
        if (node) {
            node->time = job->work;
            node->about.start = job->job->start;
            node->about.end = job->job->start + (job->end - job->start) / 1000;
        }
        *(WaitedJob **)map_get(&waited, MAP_KEY(job->job), sizeof job) = job;
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        GraphNode *node = graph->nodes.items[i];
        Amount length = nanoseconds_of(node->about.end) - nanoseconds_of(node->about.start);
        if (!node->job && length > 0 && length <= waiting->elapsed)
            node->time = (int64_t)length;
    }
    waiting->path = job_graph_critical_path(graph);
    for (size_t i = 0; i < waiting->path.steps.count; i++) {
        WaitedJob **job = map_find(&waited, MAP_KEY(waiting->path.steps.items[i].node->job));
        if (job)
            (*job)->is_critical = true;
    }
    map_release(&waited);
}

bool waiting_find(Waiting *waiting, const Repetitions *repetitions, Error *error)
{
    const Build *build = repetitions->build;
    *waiting = (Waiting){0};
    for (size_t i = 0; i < build->jobs.count; i++)
        waiting->is_replay |= build->jobs.items[i].settings[SETTING_PAIRING] != NULL;
    VECTOR(Run) runs = {0};
    Amount *work = memory_zeroed(build->jobs.count + 1, sizeof *work);
    bool ok = true;
    for (size_t i = 0; ok && !waiting->is_replay && i < repetitions->runs.count; i++) {
        Run run = {.run = repetitions->runs.items[i],
                   .work = work,
                   .first_job = build->jobs.items,
                   .start = AMOUNT_ABSENT,
                   .end = AMOUNT_ABSENT};
        ok = read_run(&run, build, error);
        if (run.bookings.count)
            VECTOR_PUSH(runs, run);
    }
    VECTOR_SORT(runs, length_order);
    if (ok && runs.count) {
        take_run(waiting, &runs.items[(runs.count - 1) / 2]);
        share_out(waiting);
        find_path(waiting);
    }
    for (size_t i = 0; i < runs.count; i++)
        free(runs.items[i].bookings.items);
    free(runs.items);
    free(work);
    return ok;
}

static int64_t within_build(const Waiting *waiting, int64_t microseconds)
{
    Amount time = nanoseconds_of(microseconds) - waiting->origin;
    return (int64_t)(time < 0 ? 0 : time > waiting->elapsed ? waiting->elapsed : time);
}

Period waiting_period_of(const Waiting *waiting, const PathStep *step)
{
    const GraphNode *node = step->node;
    int64_t start = within_build(waiting, node->about.start);
    int64_t length = within_build(waiting, node->about.end) - start;
    double part = step->time < node->time ? (double)step->time / (double)node->time : 1;
    return (Period){start, start + (length > 0 ? (int64_t)((double)length * part) : 0)};
}

void waiting_release(Waiting *waiting)
{
    free(waiting->jobs.items);
    free(waiting->by_share.items);
    free(waiting->path.steps.items);
    job_graph_release(&waiting->graph);
}
