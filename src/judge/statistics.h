/* The distributions and procedures that verdicts rest on. Nothing here knows about builds. */
#ifndef JUDGE_STATISTICS_H
#define JUDGE_STATISTICS_H

#include <stddef.h>

/* The chance at each end of an interval. */
#define TAIL 0.025

/* The chance that Student's t exceeds `t`. Infinite freedom gives the normal distribution. */
double student_tail(double t, double freedom);
/* The t whose tail is `chance`, which is under a half. */
double student_critical(double chance, double freedom);

/* Reorders the values, of which there is at least one. */
double median_of(double *values, size_t count);

/* An estimated variance, with its degrees of freedom. */
typedef struct {
    double value, freedom;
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

/* Turns values into their mean, and then into how far each lay from the mean of those before it,
 * scaled to one variance. Those are independent, as deviations from a common mean are not. */
void helmert_apply(double *values, size_t count);
void helmert_undo(double *values, size_t count);

/* The sum of two independent estimates, with Satterthwaite's degrees of freedom. */
Variance variance_sum(Variance a, Variance b);

/* The rows that lie within `reach` places of one, or as many from the nearer end. */
typedef struct {
    size_t first, end;
} Window;

Window window_around(size_t index, size_t count, size_t reach);

/* Shrinks each variance toward those in its window, and adds the degrees of freedom that this is
 * worth, within limits: the moderated t of Smyth (2004), with a trend. The variances are
 * positive, and there are at least two. */
void variances_moderate(Variance *variances, size_t count, size_t reach, double least_added,
                        double most_added);

typedef struct {
    double p, weight;
} Hypothesis;

/* The weighted procedure of Benjamini and Hochberg. It rejects those whose p / weight is at most
 * the result, which is negative if there are none. Weights are positive. */
double discovery_cutoff(const Hypothesis *hypotheses, size_t count, double rate);

#endif
