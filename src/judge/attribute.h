/* Saying where a pass's change came from. */
#ifndef JUDGE_ATTRIBUTE_H
#define JUDGE_ATTRIBUTE_H

#include "judge/comparison.h"
#include "merge/repetitions.h"

/* How many regressed rows, and how many improved ones, are given shares. */
enum { MOST_ATTRIBUTED = 30 };

/* Gives the leading changes of a comparison by pass the modules or files, as `places` has them,
 * that moved most in the same direction. A share is of all that moved that way. */
bool attribute_changes(const Repetitions sides[SIDE_COUNT], const Keys *places,
                       Comparison *comparison, Error *error);

#endif
