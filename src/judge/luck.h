/* A machine's speed changes from one compile to the next. This finds what that did to a time. */
#ifndef JUDGE_LUCK_H
#define JUDGE_LUCK_H

#include "judge/design.h"
#include "judge/statistics.h"
#include "merge/group.h"

/* With fewer rows, their median says too little about a run or a compile. */
enum { FEWEST_SHARING = 10 };

/* Sums over the compiles that have a row in every run. A compile's size is its mean time in the
 * row. Its variance is that of the logarithm between the runs of a side: for a pass, against the
 * compile's other passes. */
typedef struct Luck {
    /* By the power of its size, from 0, that each compile is weighted by. */
    double sizes[5], variances[3];
    /* For each run, old and then new: the deviations of those logarithms from their means. */
    double *deviations;
    /* For each run: the sizes, each times its compile's factor. NULL unless the row is a pass. */
    double *paced_sizes;
    /* For a pass: the variance of a compile's factor within its run. */
    double compile_variance;
} Luck;

/* Sets the `luck` of those times that compiles can tell about, in `arena`. The findings are those
 * of `query`, which has no key or only the pass. */
bool luck_measure(const Repetitions sides[SIDE_COUNT], const Query *query, Finding *findings,
                  size_t count, Arena *arena, Error *error);

/* The variance of a run's logarithm, if compiles varied independently: of their sum for a `power`
 * of 1, and of the mean of their logarithms for 0. `freedom` is that of one compile. */
Variance luck_variance(const Luck *luck, size_t power, double freedom);
/* That as a part of one compile's, if all varied alike: 1 for a row that is all in one compile. */
double luck_concentration(const Luck *luck, size_t power);

#endif
