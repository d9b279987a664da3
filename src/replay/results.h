/* The directory that a replay writes: two collected directories, with a repetition for each round.
 */
#ifndef REPLAY_RESULTS_H
#define REPLAY_RESULTS_H

#include "replay/plan.h"
#include "wrap/collection.h"

typedef struct {
    Collection sides[SIDE_COUNT];
    /* For the compilers' outputs. It is gone once the results are closed. */
    const char *scratch;
    /* NULL if the twins do not run at the same time. */
    const char *pairing;
    const char *machine;
    /* The rounds that this replay has begun. */
    Words runs[SIDE_COUNT];
    /* For each pair, how many of those already say what stands in for it. */
    VECTOR(size_t) told_runs;
    Arena arena;
} Results;

/* `work` names what is run, and rounds are added only to those of the same. Close them whether or
 * not this fails. */
bool results_open(Results *results, const char *path, CollectMode mode, const char *work,
                  bool is_paired, Error *error);
/* Makes the next run-N on each side, marked as unfinished. */
bool results_begin_round(Results *results, const Plan *plan, Error *error);
/* Records in every round the pairs that are not run, and marks the last round as complete.
 * `control` is its change in per cent, or NULL. */
bool results_end_round(Results *results, const Plan *plan, const char *control, Error *error);
/* Where pairs run a second time, and moving the wanted ones from there into a round, from 0. */
const char *results_spare_run(Results *results, Side side);
bool results_take_spare_run(Results *results, const Plan *plan, size_t round, Error *error);
/* Says in the first rounds that a pair has no report, in place of any that it has there. */
bool results_drop_report(Results *results, const Pair *pair, size_t rounds, Error *error);
/* Deletes the last round, on both sides. */
void results_drop_round(Results *results);
void results_close(Results *results);

#endif
