/* Putting two tables side by side, and deciding what a value that one of them lacks means. */
#ifndef JUDGE_PAIRING_H
#define JUDGE_PAIRING_H

#include "judge/comparison.h"
#include "merge/table.h"

/* How far a side's lack of a value that its producer omits when zero can be taken as zero. */
typedef enum { COVERS_UNKNOWN, COVERS_ITS_METRICS, COVERS_ALL } Coverage;

/* Adds a finding, with no verdict yet, for each cell of either table. The tables have the same
 * keys. Samples are copied into `arena`, unless that is NULL. */
void pair_tables(const Table tables[SIDE_COUNT], const Coverage coverage[SIDE_COUNT],
                 Findings *findings, Arena *arena);

#endif
