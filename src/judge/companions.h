/* Rows that mean more together with another of the same key. Both functions look at the findings
 * from `first` on, which are in the order of their keys. */
#ifndef JUDGE_COMPANIONS_H
#define JUDGE_COMPANIONS_H

#include "judge/design.h"

/* Whether a measure is the number of a profiler's samples behind another. */
bool counts_samples(const Measure *measure);
/* Turns each such row into the period of that other. */
void absorb_sample_counts(Findings *findings, size_t first);

/* The kernel divides CPU time between user and system by sampling, and only the sum is precise.
 * This adds a row for it where there is none. */
void add_cpu_times(Findings *findings, size_t first, const Design *design, Registry *registry,
                   Arena *arena);
/* The CPU time under the same names as `row`, one of `rows`. False unless both sides have some. */
bool find_cpu_time(const Finding *rows, size_t count, const Finding *row,
                   double seconds[SIDE_COUNT]);

#endif
