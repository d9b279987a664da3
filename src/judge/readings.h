/* What is known of a row's readings before any are compared: their kind and their precision. */
#ifndef JUDGE_READINGS_H
#define JUDGE_READINGS_H

#include "judge/design.h"

/* Whether a measure varies with the machine's speed. */
bool measure_is_timed(const Measure *measure);
/* That, or anything else that a timer reports, such as gcc's allocation. */
bool measure_is_timer(const Measure *measure);
/* A time, a size or instructions, unlike a count of something. */
bool measure_is_cost(const Measure *measure);
/* User or system time, which the kernel tells apart by sampling. */
bool measure_is_split(const Measure *measure);

/* One repetition's value in base units, or NAN if it has none. */
double reading_of(const Finding *finding, Side side, size_t run);
/* The same in every repetition of each side, and not by coincidence. */
bool readings_are_exact(const Finding *finding, const Design *design);
/* The largest power of ten, up to 10 ms, that every reading of a time is a multiple of. */
double readings_step(const Finding *finding, const Design *design);
/* The least standard error of a row's relative change, given its timer's step. With `pooled`, the
 * change is a fraction of that value and not a difference of logarithms. */
double readings_least_error(const Finding *finding, const Design *design, double step,
                            double pooled);

#endif
