/* The distributions and procedures that verdicts rest on. Nothing here knows about builds. */
#ifndef JUDGE_STATISTICS_H
#define JUDGE_STATISTICS_H

#include <stddef.h>

/* The probability at each end of an interval. */
#define TAIL 0.025

/* The probability that Student's t exceeds `t`. Infinite degrees of freedom give the normal
 * distribution. */
double student_tail(double t, double degrees);
/* The t whose tail is `tail_area`, which is under a half. */
double student_critical(double tail_area, double degrees);

/* Reorders the values, of which there is at least one. */
double median_of(double *values, size_t count);

/* An estimated variance, with its degrees of freedom. */
typedef struct {
    double value, degrees_of_freedom;
} Variance;

/* Zeroed has no values. */
typedef struct {
    double count, mean, squares;
} Moments;

/* NAN is no value. */
void moments_add(Moments *moments, double value);

/* The difference between two means. Its variance is `spread` times `weight`. */
typedef struct {
    double change, weight;
    Variance spread;
} Contrast;

/* Of values that are differences already. */
Contrast contrast_pairs(const Moments *differences);
/* The later values against the first `first_count`. */
Contrast contrast_groups(const double *values, size_t first_count, size_t count);

/* The sum of two independent estimates, with Satterthwaite's degrees of freedom. */
Variance variance_sum(Variance a, Variance b);

/* Shrinks each variance toward those within `reach` places of it, and adds the degrees of freedom
 * that this is worth, within limits: the moderated t of Smyth (2004), with a trend. The variances
 * are positive, and there are at least two. */
void variances_moderate(Variance *variances, size_t count, size_t reach, double least_added,
                        double most_added);

typedef struct {
    double p_value, weight;
} Hypothesis;

/* The weighted procedure of Benjamini and Hochberg. It rejects those whose p-value over weight is
 * at most the result, which is negative if there are none. Weights are positive. */
double discovery_cutoff(const Hypothesis *hypotheses, size_t count, double rate);

#endif
