/* Swift's jobs share some work, which falls to whichever of them comes first. Builds of the same
 * source then differ in their counts as well as their times. */
#ifndef JUDGE_RACES_H
#define JUDGE_RACES_H

#include "judge/design.h"

/* Takes back the verdicts that a race could explain, and warns of each race that shows. */
void allow_for_races(const Repetitions sides[SIDE_COUNT], Comparison *comparison);

#endif
