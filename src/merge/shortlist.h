/* Picks out, as cells go by, the rows that could be among the N largest by any metric. Asking what
 * is slowest then needs no table of everything. */
#ifndef MERGE_SHORTLIST_H
#define MERGE_SHORTLIST_H

#include "base/map.h"
#include "merge/table.h"

/* Set `length`, and zero the rest. */
typedef struct {
    size_t length;
    Map by_column, rows;
    VECTOR(struct Leaders *) columns;
} Shortlist;

/* Offer all of a row's cells before asking about it. */
void shortlist_offer(Shortlist *shortlist, const Cell *cell);
bool shortlist_has_row(const Shortlist *shortlist, const Cell *cell);
void shortlist_release(Shortlist *shortlist);

#endif
