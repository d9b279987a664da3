/* One round: every pair once, as many at a time as there are cores. */
#ifndef REPLAY_ROUND_H
#define REPLAY_ROUND_H

#include <stdatomic.h>

#include "replay/rerun.h"
#include "replay/system.h"
#include "replay/toolchain.h"

typedef struct {
    Plan *plan;
    const Toolchains *toolchains;
    /* Without any, nothing is pinned, and the twins run one after the other. */
    Cores cores;
    const char *scratch;
    /* Which run of the pairs this is. One that has no report to ask for runs only in the first. */
    RerunKind kind;
    const char *granularity;
    bool is_jobs_only, has_control;
    /* If set, this runs each compile in place of rerun, and sees to what that leaves. */
    bool (*run)(const Recorded *recorded, Amount *cpu, Error *error);
    /* For all the compiles that run at one time, in bytes. */
    Amount memory;
    /* On the clock of clock_now; 0 for none. */
    Amount deadline;

    unsigned number;
    /* The round's run-N on each side. */
    const char *directories[SIDE_COUNT];

    /* For showing progress: how many pairs have ended, and their share of the cost in thousandths.
     */
    atomic_size_t pairs_done, thousandths_done;
    /* The CPU time of the old side's two copies, where there is a control. */
    Amount control[SIDE_COUNT];
} Round;

typedef enum { ROUND_DONE, ROUND_CUT_SHORT, ROUND_FAILED } RoundResult;

/* Runs the wanted pairs that are to be run, and gives each its `failure`. The caller holds the
 * signals. A request to stop, or the deadline, cuts it short; either way no process outlives it. */
RoundResult round_run(Round *round, Error *error);
/* What a pair may need of the memory, by the peaks that were collected. */
Amount pair_memory(const Pair *pair);

#endif
