/* Deciding whether a step that failed is the head's fault. */
#ifndef PR_BLAME_H
#define PR_BLAME_H

#include "pr/steps.h"

/* As attempt_run, but it gives ENDING_FAILED only where the head is to blame: the machine showed
 * no sign of trouble, the base still gets through that step, and the head then fails again.
 * Sets the error for any ending but ENDING_DONE. */
Ending blame_attempt(Attempt *attempt, const Bench *bench, Error *error);

#endif
