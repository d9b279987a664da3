/* Rows that mean more together with another of the same key. Both functions look at the findings
 * from `first` on, which are in the order of their keys. */
#ifndef JUDGE_DERIVED_H
#define JUDGE_DERIVED_H

#include "judge/method.h"

/* Whether a measure says how another was measured: from how many samples, or how it was scaled. */
bool qualifies_another(const Measure *measure);
/* Takes such rows away, and gives what they say to those others. */
void absorb_qualifiers(Findings *findings, size_t first);

/* The kernel divides CPU time between user and system by sampling, and only the sum is precise.
 * This adds a row for it where there is none. */
void add_cpu_times(Findings *findings, size_t first, const Design *design, Registry *registry,
                   Arena *arena);

#endif
