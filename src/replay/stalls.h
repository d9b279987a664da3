/* Finding the pairs that a stall of the machine has spoilt.
 *
 * When a virtual machine stands still for some milliseconds, whichever twin was running is charged
 * for them. A real change is there in every round; a stall sets one round apart from the others. */
#ifndef REPLAY_STALLS_H
#define REPLAY_STALLS_H

#include "replay/plan.h"

/* Zeroed is empty. */
typedef struct {
    VECTOR(struct Reading) readings; /* by round, then by pair */
    size_t rounds;
} History;

/* Notes the CPU times that the wanted pairs have just taken, as those of a round, from 0. */
void history_note(History *history, const Plan *plan, size_t round);
/* Makes the pairs that stand apart in a round the wanted ones, and gives their number. None is
 * chosen twice for one round, so its second result stands whatever it is. */
size_t history_choose_stalled(History *history, Plan *plan, size_t round);
/* The logarithm of new over old, for the whole build in one round. */
double history_total_change(const History *history, const Plan *plan, size_t round);
void history_release(History *history);

#endif
