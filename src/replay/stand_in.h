/* What a round holds of a pair that is not run. */
#ifndef REPLAY_STAND_IN_H
#define REPLAY_STAND_IN_H

#include "replay/plan.h"

/* Writes one side's jobs into a run's directory, in place of any that are there. */
bool stand_in_write(const Pair *pair, Side side, const char *run, Error *error);

#endif
