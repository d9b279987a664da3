/* How two builds were measured, which decides how their differences can be judged. */
#ifndef JUDGE_DESIGN_H
#define JUDGE_DESIGN_H

#include "base/map.h"
#include "judge/comparison.h"
#include "merge/repetitions.h"

typedef struct {
    Method method;
    size_t runs[SIDE_COUNT];
    /* No time has changed by less than this percentage. */
    double floor;
    /* A set of the producers whose `time` is read from the wall clock. */
    Map wall_clocked;
} Design;

/* Chooses the method. Paired sides are settled again, with only the rounds that both have. */
void design_init(Design *design, Repetitions sides[SIDE_COUNT], bool thresholds_only,
                 Comparison *comparison);
void design_release(Design *design);
/* False for a wall-clock reading in a replay, where each compile waited for its twin. */
bool design_trusts(const Design *design, const Measure *measure);

/* Names the compilers of the counted jobs, and warns where their other settings differ. */
void compare_settings(const Repetitions sides[SIDE_COUNT], Comparison *comparison);

#endif
