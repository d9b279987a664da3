/* Comparing two builds: matching, merging, judging and ranking. */
#ifndef JUDGE_COMPARE_H
#define JUDGE_COMPARE_H

#include "judge/comparison.h"
#include "model/build.h"

typedef struct {
    /* What a row is. With none: a pass, or what a summary has. */
    Keys keys;
    Thresholds thresholds;
    unsigned divide_by;
} CompareOptions;

/* Fills a zeroed comparison, which outlives the builds but not their registry. Fails if there is
 * nothing to compare, unless that is because new work fails. */
bool compare_builds(Build builds[SIDE_COUNT], const CompareOptions *options, Comparison *comparison,
                    Error *error);

#endif
