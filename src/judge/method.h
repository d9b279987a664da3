/* How two builds were measured, which decides how their differences can be judged. */
#ifndef JUDGE_METHOD_H
#define JUDGE_METHOD_H

#include "base/map.h"
#include "judge/comparison.h"
#include "merge/repetitions.h"

/* Rows that share a part of the budget of false alarms. */
typedef enum {
    POOL_LEAD,
    POOL_WHOLE,
    POOL_PARTS,
    /* These two cannot fail a check, so they are extra. */
    POOL_RELATIVE,
    POOL_NEUTRAL,
    POOL_COUNT
} Pool;

typedef struct Method {
    const char *name;
    /* The thresholds alone decide, and work that one side lacks is in no total. */
    bool is_literal;
    /* The repetitions show the noise. Otherwise each side's mean is one reading. */
    bool uses_runs;
    /* Twins ran together, with no race, and with every event recorded. */
    bool is_paired;
    /* No time has changed by less than this percentage. */
    double least_percent;
    /* Each pool's rate of false alarms, each way. */
    double rates[POOL_COUNT];
    /* The p-value that a time needs where the machine's own drift could explain its change. */
    double drift_rate;
} Method;

typedef struct {
    const Method *method;
    /* How many readings of each side a test has, and how many repetitions there are. */
    size_t runs[SIDE_COUNT], samples[SIDE_COUNT];
    /* The method's, or the control's change if that is more. */
    double least_percent;
    /* A set of the producers whose passes are timed by the wall clock. */
    Map wall_clocked;
} Design;

/* Chooses the method. Paired sides are settled again, with only the rounds that both have. */
void design_init(Design *design, Repetitions sides[SIDE_COUNT], bool thresholds_only,
                 Comparison *comparison);
void design_release(Design *design);
bool design_is_wall_clock(const Design *design, const Measure *measure);
/* False for a wall-clock reading in a replay, where each compile waited for its twin. */
bool design_trusts(const Design *design, const Measure *measure);

/* The first counted job for NULL, and NULL after the last. */
const Job *next_job(const Repetitions *side, const Job *job);

#endif
