/* Estimating changes, and their errors, from repeated readings. Nothing here knows of builds. */
#ifndef JUDGE_ESTIMATE_H
#define JUDGE_ESTIMATE_H

#include <stdbool.h>
#include <stddef.h>

/* With fewer rows, their median says too little about a run or a job. */
enum { FEWEST_FOR_FACTOR = 10 };

/* An array by run has the old side's runs and then the new side's. */
typedef struct {
    size_t old_count, count;
    bool are_paired;
} Runs;

/* A change in the logarithm of a value, with its standard error. */
typedef struct {
    double change, error, degrees_of_freedom;
    /* What the instrument's own steps or samples allow, however well the runs agree. */
    double least_error;
} Test;

/* One-sided, for a rise or for a fall. */
double test_p_value(const Test *test, bool of_rise);
/* The change that has that p-value. */
double test_margin(const Test *test, double p_value);

typedef struct {
    /* By run; NAN where there is none. */
    const double *readings;
    /* The same with the per-job factors divided out, or NULL. */
    const double *adjusted;
    /* Where a reading is not positive there is no logarithm, and changes are fractions of this.
     * Otherwise 0. */
    double scale;
    /* The caller sets its `least_error`. */
    Test own;
    /* Without what the other rows did in the same runs, which is `pace`. */
    Test relative;
    double pace;
    bool has_relative;
} Estimate;

/* The `scale` for some readings. */
double estimate_scale(const double *readings, size_t count);
/* Student's t. */
void estimate_alone(Estimate *row, Runs runs);
/* For rows of one clock, the largest first, that were each estimated alone. They give each run a
 * factor, and moderate each other's variances. Does nothing if too few are precise enough. */
void estimate_together(Estimate *const *rows, size_t count, Runs runs);

#endif
