/* How long one waits for a build, and for which of its jobs. Times are nanoseconds. */
#ifndef EXPLAIN_WAITING_H
#define EXPLAIN_WAITING_H

#include "explain/job_graph.h"
#include "merge/repetitions.h"

typedef struct {
    const Job *job;
    /* From the start of the build. */
    int64_t start, end;
    /* Each moment is shared equally among the jobs then running. */
    int64_t share;
    /* Its length, or its CPU time if that is less: the rest may have been spent waiting for a core.
     */
    int64_t work;
    size_t lane;
    bool is_critical;
} WaitedJob;

/* One repetition: that of the median elapsed time. It has no jobs if none has a place in time. */
typedef struct {
    unsigned run;
    bool is_replay;
    /* In order of start, and by their shares, the largest first. */
    VECTOR(WaitedJob) jobs;
    VECTOR(const WaitedJob *) by_share;
    /* Jobs that are left out, since their start or length is unknown. */
    size_t untimed;
    size_t lane_count;

    /* When the build began, since 1970. */
    int64_t origin;
    /* Of the whole command if it was wrapped, and otherwise from the first job to the last. */
    int64_t elapsed;
    /* The part of that in which no job ran, and the jobs' lengths and work added up. */
    int64_t idle, job_time, job_work;
    /* The whole command's CPU time, and the machine's cores; 0 where unknown. */
    int64_t cpu;
    unsigned cores;

    /* It has no steps unless the jobs say what they needed. */
    CriticalPath path;
    JobGraph graph;
} Waiting;

/* Release it whether or not this fails. */
bool waiting_find(Waiting *waiting, const Repetitions *repetitions, Error *error);
typedef struct {
    int64_t start, end;
} Period;

/* When a step of the critical path really ran, from the start of the build. */
Period waiting_period_of(const Waiting *waiting, const PathStep *step);
void waiting_release(Waiting *waiting);

#endif
