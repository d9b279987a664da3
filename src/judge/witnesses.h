/* A Swift compile takes seconds, and the machine's speed changes within it. Phases that run close
 * together share their luck, so each is held against those that follow it best: its witnesses. */
#ifndef JUDGE_WITNESSES_H
#define JUDGE_WITNESSES_H

#include "base/memory.h"
#include "model/phases.h"

/* Luck never gives the logarithm of a phase this variance. Work does, where it falls to whichever
 * job comes first, as filling Swift's cache of modules does. */
#define PASSED_VARIANCE 0.1

/* For one clock. Every compile is learnt, the weights are settled, and then each is heard. */
typedef struct Witnesses Witnesses;

/* Runs are the old side's and then the new side's, `width` in all. */
Witnesses *witnesses_new(size_t old_runs, size_t width, Arena *arena);
/* Where the caller puts a phase's seconds in each run of the compile at hand. */
double *witnesses_seconds(Witnesses *witnesses, size_t phase);
/* Takes up those seconds, and clears them for the next compile. */
void witnesses_take_compile(Witnesses *witnesses);

void witnesses_learn(Witnesses *witnesses);
void witnesses_settle(Witnesses *witnesses);

/* How far the median stage of this compile moved, beyond that of the median compile. */
double witnesses_pace_change(const Witnesses *witnesses);
/* Sets how slow the machine was in each run, as a logarithm, where a phase of this compile ran.
 * False if it has no witness here. */
bool witnesses_hear(const Witnesses *witnesses, size_t phase, double *factors);

#endif
