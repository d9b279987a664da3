/* Choosing which headers to precompile, and for which compiles. */
#ifndef EXPLAIN_TRIAL_CHOOSE_H
#define EXPLAIN_TRIAL_CHOOSE_H

#include "explain/trial.h"

/* Adds a header to the trial for each set of compiles that should gain from sharing one, the best
 * first. */
void trial_choose_headers(Trial *trial, const Survey *survey);

#endif
