/* One round: every pair once, as many at a time as there are cores. */
#ifndef REPLAY_ROUND_H
#define REPLAY_ROUND_H

#include <stdatomic.h>

#include "replay/system.h"
#include "replay/toolchain.h"

typedef struct {
    Plan *plan;
    const Toolchains *toolchains;
    /* Without any, nothing is pinned, and the twins run one after the other. */
    Cores cores;
    const char *scratch;
    bool is_jobs_only, has_control;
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

/* Runs the wanted pairs that are not left out, and leaves out those that fail. The caller holds the
 * signals. A request to stop, or the deadline, cuts it short; either way no process outlives it. */
RoundResult round_run(Round *round, Error *error);
/* Where one compile of a pair keeps its stats, below a run's directory. */
const char *round_place(const Plan *plan, const Pair *pair, const char *run, size_t index,
                        Arena *arena);

#endif
