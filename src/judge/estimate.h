/* Estimating each row's change, and how sure that is, from its repetitions. */
#ifndef JUDGE_ESTIMATE_H
#define JUDGE_ESTIMATE_H

#include "judge/design.h"

/* A change in the logarithm of a value, with its standard error. */
typedef struct {
    double change, error, freedom;
    /* What the instrument's own steps or samples allow, however well the repetitions agree. */
    double least_error;
} Test;

/* The chance of seeing such a rise, or such a fall, if nothing changed. */
double test_chance(const Test *test, bool of_rise);
/* The change whose chance is that. */
double test_margin(const Test *test, double chance);

typedef struct {
    Finding *finding;
    /* Where a reading is not positive there is no logarithm, and changes are fractions of this. */
    double scale;
    /* With no freedom, only `change` and `least_error` are known. */
    Test raw;
    /* Without what the other rows did in the same runs. All zero where that is not known. */
    Test relative;
    /* The same with the compiles weighted evenly. All zero without two of them. */
    Test typical;
    /* What those others did; and their change in the compiles where this row ran. */
    Test common;
    double pace;
    /* Its work falls to one compile in one run and to another in the next. */
    bool is_passed_around;
} Estimate;

/* Estimates rows whose findings are set. With `shares_noise`, rows of one timed metric lend each
 * other strength. This reorders them. */
void estimate_changes(Estimate *rows, size_t count, const Design *design, bool shares_noise);
/* A change on a row's scale as a percentage of its old value; infinite if that is zero. */
double estimate_percent(const Estimate *row, double change);
Interval estimate_interval(const Estimate *row, const Test *test);

#endif
