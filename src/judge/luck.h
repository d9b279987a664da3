/* A machine's speed changes from one compile to the next. This finds what that did to a time. */
#ifndef JUDGE_LUCK_H
#define JUDGE_LUCK_H

#include "judge/design.h"
#include "judge/statistics.h"
#include "judge/witnesses.h"
#include "merge/group.h"

/* With fewer rows, their median says too little about a run or a compile. */
enum { FEWEST_SHARING = 10 };

/* What a compile weighs: its mean time in the row, as in their sum; or about as much as any other,
 * to find the typical compile. */
typedef enum { BY_SIZE, EVENLY, WEIGHTING_COUNT } Weighting;

/* A compile's variance is that of the logarithm between the runs of a side: for a pass, less its
 * factors. */
typedef struct {
    double total, squares, fourths;
    /* Each variance times its compile's weight, and times the square of that. */
    double variances, variances_by_squares;
} Weights;

/* Sums over the compiles that have a row in every run. */
typedef struct Luck {
    size_t compiles;
    Weights weights[WEIGHTING_COUNT];
    /* For each run, old and then new: the deviations of the logarithms from their means, weighted
     * evenly. NULL for a row that covers whole jobs. */
    double *deviations;
    /* For each run: the sizes, each times its compile's factor. NULL unless the row is a pass. */
    double *paced_sizes;
    /* For a pass: the variance of a compile's factor; and that within its run. */
    double factor_variance, compile_variance;
    /* For a phase of Swift: the size of the compiles in which it varies beyond any luck. */
    double passed_size;
    /* Whether, in any compile, its factors come from witnesses and not from all the passes. */
    bool is_witnessed;
} Luck;

/* Sets the `luck` of those times that compiles can tell about, in `arena`. The findings are those
 * of `query`, which has no key or only the pass. */
bool luck_measure(const Repetitions sides[SIDE_COUNT], const Query *query, Finding *findings,
                  size_t count, Arena *arena, Error *error);

/* The variance of a run's logarithm, if compiles varied independently. `freedom` is that of one. */
Variance luck_variance(const Luck *luck, Weighting weighting, double freedom);
/* That as a part of one compile's, if all varied alike: 1 for a row that is all in one compile. */
double luck_concentration(const Luck *luck, Weighting weighting);
/* One compile's variance, as the mean by size. There is at least one compile. */
double luck_mean_variance(const Luck *luck);

#endif
