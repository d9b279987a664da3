/* The work that only one side has: what it costs, and the whole build with it. */
#ifndef JUDGE_OVERALL_H
#define JUDGE_OVERALL_H

#include "judge/rows.h"

/* Fills the comparison's overall rows, and the costs of its one-sided exclusions. */
bool judge_overall(const Judging *judging, Comparison *comparison, Error *error);

#endif
