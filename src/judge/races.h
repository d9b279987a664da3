/* Swift's jobs share some work, which falls to whichever of them comes first. Builds of the same
 * source then differ in their counts as well as their times. */
#ifndef JUDGE_RACES_H
#define JUDGE_RACES_H

#include "judge/comparison.h"

/* Adds a warning for each race that the repetitions show, with the way to avoid it. */
void warn_of_races(Comparison *comparison);

#endif
