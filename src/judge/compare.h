/* Comparing two builds: matching, merging, judging and ranking. */
#ifndef JUDGE_COMPARE_H
#define JUDGE_COMPARE_H

#include "judge/judging.h"

typedef struct {
    /* What a row is. With none: a pass, or what a summary has. */
    Keys keys;
    Thresholds thresholds;
    unsigned divide_by;
    bool thresholds_only;
    /* How many comparisons share the report's budget of false alarms; 0 is the same as 1. */
    size_t comparison_count;
    /* The builds were read with their stacks and entities. */
    bool has_details;
    /* That side was compared before, so its warnings have been given. */
    bool has_warned[SIDE_COUNT];
    /* Adds the causes, once the verdicts are given. */
    bool (*explain)(const Judging *judging, bool has_details, Comparison *comparison, Error *error);
} CompareOptions;

/* Fills a zeroed comparison, which outlives the builds but not their registry. Fails if there is
 * nothing to compare, unless that is because new work fails. */
bool compare_builds(Build builds[SIDE_COUNT], const CompareOptions *options, Comparison *comparison,
                    Error *error);

#endif
