/* Whether a replay with a budget has run enough rounds. */
#ifndef REPLAY_SETTLED_H
#define REPLAY_SETTLED_H

#include "replay/stalls.h"

/* By the CPU times that the history holds, so no round is read again. */
bool history_is_settled(const History *history, const Plan *plan);

#endif
