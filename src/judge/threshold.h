/* The plain rule: a row has changed if it moved by more than a percentage and, for a time, by
 * more than a duration too. */
#ifndef JUDGE_THRESHOLD_H
#define JUDGE_THRESHOLD_H

#include "judge/comparison.h"

/* Absent values must have been made zero where that is what they mean. */
bool threshold_is_passed(const Finding *finding, const Thresholds *thresholds);
/* What that shows, if the figures have no noise. */
Showing threshold_showing(const Finding *finding, const Thresholds *thresholds);
/* The percentage for a measure: its rule's, or else the general one. */
Amount threshold_percent(const Measure *measure, const Thresholds *thresholds);

#endif
