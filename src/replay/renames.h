/* Names for the directories that differ between two builds, so that a header or a lambda has the
 * same name on both sides, and no checkout's path is shown. */
#ifndef REPLAY_RENAMES_H
#define REPLAY_RENAMES_H

#include "replay/plan.h"

/* Adds those for one side's compile. Masking a text with them renames what it has. */
void renames_add(Secrets *renames, const Plan *plan, const Pair *pair, Side side);

#endif
