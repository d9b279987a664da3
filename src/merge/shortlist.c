#include "merge/shortlist.h"

#include <stdlib.h>

#include "model/stored.h"

/* The best cells of one column so far. They are cut back to the shortlist's length when there are
 * twice as many, and the last is then the one to beat. */
typedef struct Leaders {
    VECTOR(Cell) cells;
    bool is_known, was_cut, counts_gaps;
} Leaders;

static int rank_order(const void *left, const void *right)
{
    const Cell *a = left;
    const Cell *b = right;
    return a->mean == b->mean ? cell_key_order(a, b) : ORDER(b->mean, a->mean);
}

static bool joins(Leaders *leaders, size_t length, const Cell *cell)
{
    if (leaders->was_cut && rank_order(cell, &leaders->cells.items[length - 1]) >= 0)
        return false;
    VECTOR_PUSH(leaders->cells, *cell);
    if (leaders->cells.count / 2 >= length) {
        VECTOR_SORT(leaders->cells, rank_order);
        leaders->cells.count = length;
        leaders->was_cut = true;
    }
    return true;
}

static Leaders *leaders_of(Shortlist *shortlist, const Measure *measure, bool is_by_name)
{
    const uintptr_t key[] = {(uintptr_t)measure->metric, measure->unit * 2 + is_by_name};
    Leaders *leaders = map_get(&shortlist->by_column, MAP_KEY(key), sizeof *leaders);
    if (!leaders->is_known) {
        *leaders = (Leaders){.is_known = true, .counts_gaps = gap_metric_status(measure->metric)};
        VECTOR_PUSH(shortlist->columns, leaders);
    }
    return leaders;
}

void shortlist_offer(Shortlist *shortlist, const Cell *cell)
{
    Leaders *by_value = leaders_of(shortlist, cell->measure, false);
    /* Where too few rows have the metric that is sorted by, the first of the others follow. */
    Cell unmeasured = *cell;
    unmeasured.mean = AMOUNT_ABSENT;
    bool is_early =
        joins(leaders_of(shortlist, cell->measure, true), shortlist->length, &unmeasured);
    /* A row that counts missing work is always shown. */
    if (joins(by_value, shortlist->length, cell) || is_early || by_value->counts_gaps ||
        string_is(cell->measure->pass, GAP_PASS))
        map_get(&shortlist->rows, MAP_KEY(cell->names), 1);
}

bool shortlist_has_row(const Shortlist *shortlist, const Cell *cell)
{
    return map_find(&shortlist->rows, MAP_KEY(cell->names));
}

void shortlist_release(Shortlist *shortlist)
{
    for (size_t i = 0; i < shortlist->columns.count; i++)
        free(shortlist->columns.items[i]->cells.items);
    free(shortlist->columns.items);
    map_release(&shortlist->by_column);
    map_release(&shortlist->rows);
}
