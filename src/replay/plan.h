/* Matching the compiles of two builds, and deciding which can be run again as they were. */
#ifndef REPLAY_PLAN_H
#define REPLAY_PLAN_H

#include "base/pattern.h"
#include "judge/comparison.h"
#include "replay/recording.h"
#include "run/fingerprints.h"

/* Compiles that are run one after another. */
typedef struct {
    const Recorded *first;
    size_t count;
} Twin;

/* What runs at one time on one core. A side has one compile; none if only the other has this
 * work; or a whole Swift module, if its files were shared out differently. */
typedef struct {
    Twin twins[SIDE_COUNT];
    /* The CPU time that both took when they were collected. */
    Amount cost;
    /* Why it is not run, or NULL. */
    const char *left_out;
    /* Whether to run it next, and the CPU time that each side took when it last ran. */
    bool is_wanted;
    Amount cpu[SIDE_COUNT];
} Pair;

typedef struct {
    Recording recordings[SIDE_COUNT];
    VECTOR(Pair) pairs; /* the longest first */
    /* These are not run. Their time counts as unseen. */
    VECTOR(Pair) temporary;
    Fingerprints fingerprints;
    Arena arena;
} Plan;

/* `only` may be NULL. Release the plan whether or not this fails. */
bool plan_make(Plan *plan, const char *const directories[SIDE_COUNT], const Pattern *only,
               Error *error);
void plan_release(Plan *plan);
/* Leaves out the pairs that cannot now be run as they were collected. */
void plan_check(Plan *plan);
/* It differs between plans that have other compiles, or have them on other sides. */
uint64_t plan_signature(const Plan *plan);

/* The compile that names a pair. */
const Recorded *pair_example(const Pair *pair);
/* Leaves a pair out for what is wrong with one side, unless it is left out already. */
void plan_leave_out(Plan *plan, Pair *pair, Side side, const char *reason);

#endif
