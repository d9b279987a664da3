/* Matching the work of two builds, so that only like is compared with like. */
#ifndef JUDGE_MATCH_H
#define JUDGE_MATCH_H

#include "judge/comparison.h"
#include "merge/repetitions.h"

/* Why one side's figures may be too low for the work that was matched. */
typedef struct {
    bool lacks_jobs;
    bool lacks_passes;
    bool skipped_code_generation;
    /* The sound jobs that only this side has, unless the method has no use for them. They are
     * in the comparison's arena. */
    Job **lone_jobs;
    size_t lone_count;
} Shortfall;

/* Stops counting the jobs that have no match, lists them in the comparison, and marks those that a
 * shortfall touches as doubtful. Work is matched by those of module and file that `keys` has. */
void match_builds(Repetitions sides[SIDE_COUNT], const Keys *keys, Comparison *comparison,
                  Shortfall shortfalls[SIDE_COUNT]);

#endif
