/* Whether more rounds are worth their time. */
#ifndef REPLAY_SETTLED_H
#define REPLAY_SETTLED_H

#include "judge/comparison.h"

/* Compares the rounds so far, as stats-compare would by default. */
bool verdict_is_settled(const char *const directories[SIDE_COUNT], unsigned rounds);

#endif
