/* What is known of a row's readings before any are compared: their kind and their precision. */
#ifndef JUDGE_READINGS_H
#define JUDGE_READINGS_H

#include "judge/method.h"

/* Whether a measure varies with the machine's speed. */
bool measure_is_timed(const Measure *measure);
/* That, or anything else that a timer reports, such as a pass's allocation. */
bool measure_is_timer(const Measure *measure);
/* A time, a size or instructions, unlike a count of something. */
bool measure_is_cost(const Measure *measure);
/* User or system time, which the kernel tells apart by sampling. */
bool measure_is_split(const Measure *measure);

/* A row's readings by run, in base units; NAN where there is none. */
double *readings_of(const Finding *finding, const Design *design, Arena *arena);
/* The ratio by which single readings must differ to count. */
double readings_leap(const Finding *finding);
/* Whether every reading of one side lies that far beyond every reading of the other. */
bool readings_have_leapt(const Finding *finding, const Design *design, bool is_rise);
/* Whether a row that only one side has is more than its instrument could have missed. */
bool readings_are_above_zero(const Finding *finding, const Design *design, Side side);
/* The same in every repetition of each side, and not by coincidence. */
bool readings_are_exact(const Finding *finding, const Design *design);
/* The largest power of ten, up to 10 ms, that every reading of a time is a multiple of. */
double readings_step(const Finding *finding, const Design *design);
/* The least standard error of a row's relative change, given its timer's step. With `pooled`, the
 * change is a fraction of that value and not a difference of logarithms. */
double readings_least_error(const Finding *finding, const Design *design, double step,
                            double pooled);

#endif
