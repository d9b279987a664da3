/* Sorting a table's cells. Names repeat from cell to cell, so each is compared only to give it a
 * rank, and the cells are then sorted by counting. */
#ifndef MERGE_CELL_SORT_H
#define MERGE_CELL_SORT_H

#include "merge/table.h"

/* Into the order of cell_order. Equal cells keep their order. */
void table_sort(Table *table);

#endif
