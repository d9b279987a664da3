/* Merging two matched builds into rows, each with a verdict that missing work cannot explain. */
#ifndef JUDGE_ROWS_H
#define JUDGE_ROWS_H

#include "base/map.h"
#include "judge/match.h"

/* The caller sets all but the last. */
typedef struct {
    const Repetitions *sides;
    Shortfall shortfalls[SIDE_COUNT];
    /* Those of module and file that both sides have. */
    Keys places;
    bool has_summary;
    const Thresholds *thresholds;
    Arena *arena; /* for the findings' samples */
    /* By metric: whether each side lacks it in some module or file for which the other has it. */
    Map lacked;
} Judging;

/* Marks the jobs of those modules and files as doubtful. */
bool judging_begin(Judging *judging, Error *error);
/* Adds a finding for each row that `keys` gives. */
bool judge_rows(const Judging *judging, const Keys *keys, Findings *findings, Error *error);
void judging_release(Judging *judging);

#endif
