/* Matching the work of two builds, so that only like is compared with like. */
#ifndef JUDGE_MATCH_H
#define JUDGE_MATCH_H

#include "judge/comparison.h"
#include "merge/repetitions.h"

/* Why one side's figures may be too low. */
typedef struct {
    bool lacks_jobs;
    bool lacks_passes;
    bool skipped_code_generation;
} Shortfall;

/* What matching made of a job, as bits. One that is left out has neither of the first two. */
enum {
    WORK_MATCHED = 1,
    WORK_ONE_SIDED = 2,
    /* A shortfall touches its module or file. */
    WORK_DOUBTFUL = 4,
    /* Not known to have the same source on both sides. */
    WORK_EDITED = 8,
};

typedef struct {
    /* By job, in the comparison's arena. */
    unsigned char *standing[SIDE_COUNT];
    Shortfall shortfalls[SIDE_COUNT];
    bool has_one_sided;
    /* Some of that is work that the new side should have done. */
    bool has_missing_work;
    /* A job that vanished would have been noticed. */
    bool shows_same_work;
} Match;

typedef struct {
    /* Those of module and file that work is matched by. */
    Keys places;
    /* Work that only one side has is in the totals, and is not left out. */
    bool counts_one_sided;
    /* By job: false for one that is to be taken as absent. NULL if there is none. */
    const bool *is_present[SIDE_COUNT];
} MatchRequest;

/* Lists in the comparison what has no match, and says there what differs. */
Match match_builds(const Repetitions sides[SIDE_COUNT], const MatchRequest *request,
                   Comparison *comparison);

/* By job: whether it is in the set. */
typedef struct {
    const bool *has[SIDE_COUNT];
} JobSet;

#endif
