/* What the two builds were measured under, and whether that makes their figures unlike. */
#ifndef JUDGE_SETTINGS_H
#define JUDGE_SETTINGS_H

#include "judge/method.h"

typedef enum {
    RACE_IS_AVOIDED,
    /* Nothing says either way. */
    RACE_IS_POSSIBLE,
    /* Several jobs were told to do the same shared work. */
    RACE_IS_SEEN,
} Race;

Race settings_race(const Repetitions sides[SIDE_COUNT], const Method *method);
/* Once the rows are judged: names the compilers, and warns where the other settings differ. */
void settings_compare(const Repetitions sides[SIDE_COUNT], Comparison *comparison);

#endif
