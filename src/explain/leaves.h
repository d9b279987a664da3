/* Telling the passes where a change arose from those that only contain them. */
#ifndef EXPLAIN_LEAVES_H
#define EXPLAIN_LEAVES_H

#include "base/map.h"
#include "explain/nesting.h"

static inline bool follows_whole(const Finding *row)
{
    return row->evidence.shows == SHOWS_CHANGE_WITH_WHOLE;
}

/* One pass's rows for a metric. */
typedef struct {
    Finding *total, *self; /* the second may be NULL */
    /* The part of its change that no leaf inside it accounts for, in base units. */
    double own;
    bool is_leaf;

    size_t place;         /* in the nesting */
    const Phases *phases; /* those that it is one of, or NULL */
    size_t phase;
    double explained;
} Branch;

/* The passes that have one metric, the innermost first as far as that is known. */
typedef struct {
    VECTOR(Branch) branches;
    Map by_pass;
    Nesting nesting;
    /* Self costs are whole. In a trace they hold the events that were too short to be written. */
    bool trusts_self;
} Breakdown;

typedef VECTOR(Finding *) FindingList;

/* `rows` are by pass, and include those of the metric and of its self cost. Stacks are read from
 * `stacks`, unless its sides are NULL. Release the result whether or not this fails. */
bool breakdown_init(Breakdown *breakdown, const FindingList *rows, const Measure *measure,
                    StackSource stacks, Error *error);
void breakdown_release(Breakdown *breakdown);

/* Finds the leaves among the passes that were shown to move one way. */
void breakdown_find_shown(Breakdown *breakdown, RowVerdict verdict);
/* Divides the measured change among all passes, whether or not each could be shown by itself. */
void breakdown_find_all(Breakdown *breakdown);
/* The row that best tells of a leaf's own change. */
Finding *branch_row(const Branch *branch, RowVerdict verdict);

#endif
