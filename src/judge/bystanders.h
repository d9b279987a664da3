/* A quicker machine and a few slower passes look just like a change that speeds up the rest. One
 * such pass is taken as slower. Several that would all be slower by as much are likelier to have
 * stood still. */
#ifndef JUDGE_BYSTANDERS_H
#define JUDGE_BYSTANDERS_H

#include "judge/court.h"

/* Takes back the verdicts of such a crowd, and of every row that moved as it did. */
void release_bystanders(Court *court);

#endif
