/* Saying what a comparison's changes come down to. No verdict is altered. */
#ifndef EXPLAIN_CAUSE_H
#define EXPLAIN_CAUSE_H

#include "judge/rows.h"

/* Marks the rows that echo others, lists the causes of the leading regression, and gives the
 * leading rows their blame. */
bool explain_changes(const Judging *judging, bool has_details, Comparison *comparison,
                     Error *error);

#endif
