/* Putting two tables side by side, and deciding what a value that one of them lacks means. */
#ifndef JUDGE_PAIRING_H
#define JUDGE_PAIRING_H

#include "judge/comparison.h"
#include "merge/table.h"

/* Adds a finding, with no verdict yet, for each cell of either table. The tables have the same
 * keys. `is_whole[side]` says that nothing was selected out of that one, so that what its
 * producer omits is zero. Samples are copied into `arena`, unless that is NULL. */
void pair_tables(const Table tables[SIDE_COUNT], const bool is_whole[SIDE_COUNT],
                 Findings *findings, Arena *arena);

#endif
