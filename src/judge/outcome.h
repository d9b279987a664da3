/* From the rows' verdicts to that of a whole comparison. */
#ifndef JUDGE_OUTCOME_H
#define JUDGE_OUTCOME_H

#include "judge/comparison.h"

/* With `only_gated`, from just the rows that may decide the exit status. */
Verdict outcome_of(const Comparison *comparison, bool only_gated);
/* Whether a row has any say in that. */
bool outcome_heeds(const Comparison *comparison, const Finding *row, bool only_gated);
/* The first row that leaves the comparison inconclusive, or NULL. */
const Finding *outcome_open_row(const Comparison *comparison, bool only_gated);

#endif
