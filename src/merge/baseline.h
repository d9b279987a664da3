/* Putting a table's values into a baseline. */
#ifndef MERGE_BASELINE_H
#define MERGE_BASELINE_H

#include "merge/table.h"
#include "store/baseline.h"

typedef struct {
    size_t added, changed;
    /* Rows that stay as they were: with no value in the table, or with an epoch after `now`. */
    size_t unmeasured, newer;
} BaselineChanges;

/* An empty baseline gets a row for each cell. Any other keeps its rows, and gains none. The table
 * is by pass, and by module too if the baseline is. */
bool baseline_take_table(Baseline *baseline, const Table *table, int64_t now,
                         BaselineChanges *changes, Error *error);

#endif
