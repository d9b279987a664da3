/* What the change was, going by the identities that the wrapper gave the compiles. */
#ifndef JUDGE_DIFFERENCE_H
#define JUDGE_DIFFERENCE_H

#include "base/words.h"
#include "judge/method.h"
#include "judge/pieces.h"

/* Of the pieces that were not dropped. It marks those that were not edited. */
Difference difference_find(const Repetitions sides[SIDE_COUNT], Pieces *pieces);

/* What the new side says of the work that it no longer does. */
typedef struct {
    /* Its lists of unread sources: one for each shard. */
    Words lists;
    /* How many sources it has, and does not read, that the old side read. */
    size_t dropped_sources;
    bool accounts_for_links;
} Fates;

void fates_init(Fates *fates, const Repetitions sides[SIDE_COUNT], const Pieces *pieces);
/* Whether the sources of all the jobs that a piece has lost are gone, or are read by other jobs. */
bool fates_account_for(const Fates *fates, const Piece *piece);
void fates_release(Fates *fates);

#endif
