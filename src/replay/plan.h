/* Matching the compiles of two builds, and deciding which can be run again as they were. */
#ifndef REPLAY_PLAN_H
#define REPLAY_PLAN_H

#include "base/pattern.h"
#include "judge/comparison.h"
#include "replay/recording.h"
#include "wrap/fingerprints.h"

/* Compiles that are run one after another. */
typedef struct {
    Recorded *first;
    size_t count;
} Twin;

/* What runs at one time on one core. A side has one compile; none if only the other has this
 * work; or a whole Swift module, if its files were shared out differently. */
typedef struct {
    Twin twins[SIDE_COUNT];
    /* The CPU time that both took when they were collected. */
    Amount cost;
    /* Its place in the plan, from 1, which names its directories. */
    size_t number;
    /* It is the same work on both sides, and need not be run. */
    bool is_identical;
    /* Why it cannot be run, or NULL. */
    const char *left_out;
    /* Its compiler has a report to give, which takes a run of its own; and why that failed. */
    bool has_report;
    const char *report_failure;
    /* Why its last run failed, and on which side; or NULL. */
    const char *failure;
    Side failed_side;
    /* Whether to run it next, and the CPU time that each side took when it last ran. */
    bool is_wanted;
    Amount cpu[SIDE_COUNT];
} Pair;

/* With fewer, one odd round could not be told from the others. */
enum { DEFAULT_ROUNDS = 3 };

typedef struct {
    RecordedBuild recordings[SIDE_COUNT];
    VECTOR(Pair) pairs; /* the longest first */
    /* These are not run. Their time counts as unseen. */
    VECTOR(Pair) temporary;
    Fingerprints fingerprints;
    Arena arena;
} Plan;

/* `only` may be NULL. With `runs_all`, no pair is identical. Release the plan whether or not this
 * fails. */
bool plan_make(Plan *plan, const char *const directories[SIDE_COUNT], const Pattern *only,
               bool runs_all, Error *error);
void plan_release(Plan *plan);
/* Leaves out the pairs that cannot now be run as they were collected. */
void plan_check(Plan *plan);
/* Why one compile cannot, or NULL. The compile has been begun, and is not fit to run afterwards. */
const char *plan_find_obstacle(const Recorded *recorded, Compile *compile, const char *root,
                               Fingerprints *fingerprints);
/* It differs between plans that have other compiles, or have them on other sides. */
uint64_t plan_signature(const Plan *plan);

/* All the ways in which the sides differ, as identities_differences gives them. */
unsigned plan_differences(const Plan *plan);
/* Where one compile of a pair keeps its stats, below a run's directory. */
const char *pair_place(const Pair *pair, const char *run, size_t index, Arena *arena);

static inline bool pair_is_run(const Pair *pair)
{
    return !pair->is_identical && !pair->left_out;
}

/* The collected figure of its compiles together; 0 if there is none. */
Amount twin_metric(Twin twin, JobMetric metric);
/* Whether all its compiles did, when they were collected. */
bool pair_succeeded(const Pair *pair);
/* The compile that names a pair. */
const Recorded *pair_example(const Pair *pair);
/* Leaves a pair out for what is wrong with one side, unless it is left out already. */
void plan_leave_out(Plan *plan, Pair *pair, Side side, const char *reason);

#endif
