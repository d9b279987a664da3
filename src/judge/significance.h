/* Verdicts that allow for noise, within one budget of false alarms. */
#ifndef JUDGE_SIGNIFICANCE_H
#define JUDGE_SIGNIFICANCE_H

#include "judge/design.h"

typedef struct {
    const Design *design;
    const Thresholds *thresholds;
    /* This comparison's part of the report's budget, up to 1. */
    double budget;
    /* What a row is. With none, the rows are the whole build's. */
    const Keys *keys;
    /* The whole build's rows, already judged, where these are others. */
    const Finding *whole;
    size_t whole_count;
} Trial;

/* Gives each finding its verdict. Sets `resolution`, if it is not NULL, where the findings have a
 * time for the whole build. */
void judge_findings(const Trial *trial, Finding *findings, size_t count, Resolution *resolution);

#endif
