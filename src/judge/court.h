/* The rows of one trial beside each other: what each is a part of, and how much it matters. */
#ifndef JUDGE_COURT_H
#define JUDGE_COURT_H

#include "judge/estimate.h"
#include "judge/significance.h"

typedef struct {
    const Trial *trial;
    const Finding *findings;
    size_t finding_count;
    /* Those that need a test. The caller adds them. */
    VECTOR(Estimate) rows;
    /* The time that speaks for the whole build, or NULL. */
    const Finding *lead;
    /* The largest change in its logarithm that any sharing of its runs among the sides gives is no
     * more than this. */
    double lead_reach;
    bool is_by_pass, has_cpu_time;
    /* A set of the names that have a row of self time. */
    Map with_self;
    /* By unit: what a row's cost is a part of. */
    double totals[UNIT_RATE + 1];
} Court;

void court_init(Court *court, const Trial *trial, const Finding *findings, size_t count);
/* Estimates the rows' changes, which reorders them. */
void court_estimate(Court *court);
void court_release(Court *court);

bool court_is_about_whole(const Court *court, const Finding *finding);
/* Whether it is judged against the other passes. */
bool court_is_relative(const Court *court, const Estimate *row);
bool court_is_sizeable(const Court *court, const Finding *finding);
bool court_is_waiting_time(const Court *court, const Finding *finding);
/* A row's part of the budget, against that of the others; up to 1. */
double court_weight(const Court *court, const Finding *finding);

/* The threshold, or the design's floor if that is higher. */
double court_least_percent(const Court *court, const Measure *measure);
/* Whether a change of so many base units is worth a word. */
bool court_is_material(const Court *court, const Finding *finding, double change);
/* Both of those, for a change on the row's scale. */
bool court_is_past_thresholds(const Court *court, const Estimate *row, double change);

#endif
