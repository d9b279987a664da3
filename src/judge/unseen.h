/* The CPU time of two builds that lies in no job. It is never paired, and seldom repeated. */
#ifndef JUDGE_UNSEEN_H
#define JUDGE_UNSEEN_H

#include "judge/comparison.h"
#include "merge/repetitions.h"

/* Sets the comparison's `unseen`, once its other rows have been judged. */
bool judge_unseen(const Repetitions sides[SIDE_COUNT], const Thresholds *thresholds,
                  Comparison *comparison, Error *error);

#endif
