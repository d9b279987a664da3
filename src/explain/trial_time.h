/* Timing a change on pairs of compiles, and working out what it saves in all. */
#ifndef EXPLAIN_TRIAL_TIME_H
#define EXPLAIN_TRIAL_TIME_H

#include "explain/trial_check.h"

/* Twins that do the same work can differ by nearly this share, however often they are run. */
#define SMALLEST_SAVING 0.005

/* The weights are positive. If `after` has a precompiled header, the time to make that is taken off
 * the saving. `flaw` is set if a compile fails or nothing measurable is saved.
 */
bool saving_measure(Bench *bench, Stakes *stakes, const Variant *before, const Variant *after,
                    Saving *saving, Flaw *flaw, Error *error);

#endif
